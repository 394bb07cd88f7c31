// Making images and samplers.
#include "core/image.hpp"

#include "core/access.hpp"
#include "core/grid_check.hpp"
#include "core/memory.hpp"
#include "core/platforms.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat {
namespace detail {
namespace {

struct ChannelType {
    ElementType element;
    bool is_normalized;
    cl_channel_type native;
};

constexpr std::array<ChannelType, 12> channel_types{{
    {ElementType::uint8, true, CL_UNORM_INT8},
    {ElementType::int8, true, CL_SNORM_INT8},
    {ElementType::uint16, true, CL_UNORM_INT16},
    {ElementType::int16, true, CL_SNORM_INT16},
    {ElementType::uint8, false, CL_UNSIGNED_INT8},
    {ElementType::int8, false, CL_SIGNED_INT8},
    {ElementType::uint16, false, CL_UNSIGNED_INT16},
    {ElementType::int16, false, CL_SIGNED_INT16},
    {ElementType::uint32, false, CL_UNSIGNED_INT32},
    {ElementType::int32, false, CL_SIGNED_INT32},
    {ElementType::float16, false, CL_HALF_FLOAT},
    {ElementType::float32, false, CL_FLOAT},
}};

Triple as_extent(const Axes& size) {
    return {size.along[0], size.along[1], size.dimensions == 3 ? size.along[2] : 1};
}

cl_mem_object_type native_image_type(const ImageRegion& image) {
    return image.dimensions() == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
}

/// A device that cannot write to 3-D images may offer no format for one that is writable.
cl_mem_flags native_image_flags(const ImageRegion& image, const DeviceInfo& device) {
    if (image.access() == ImageAccess::read_only ||
        (image.dimensions() == 3 && !device.has_3d_image_writes)) {
        return CL_MEM_READ_ONLY;
    }
    return image.access() == ImageAccess::write_only ? CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE;
}

void require_images(const DeviceInfo& device) {
    if (!device.has_images) {
        throw Error{ErrorKind::device, fmt::format("'{}' has no images or samplers", device.name),
                    "keep the pixels in a Buffer, or use another device"};
    }
}

void require_image_size(const DeviceInfo& device, const Triple& extent, unsigned dimensions) {
    const std::string action =
        fmt::format("cannot make an image of {} pixels", describe_shape(extent, dimensions));
    if (std::ranges::count(extent, 0U) != 0) {
        throw Error{ErrorKind::usage, action, "OpenCL needs at least one along each axis"};
    }
    const Triple most =
        dimensions == 3 ? device.max_image_3d : Triple{device.max_image_2d[0], device.max_image_2d[1], 1};
    if (!std::ranges::equal(extent, most, std::less_equal{})) {
        throw Error{
            ErrorKind::device,
            fmt::format("{}: '{}' allows at most {}", action, device.name, describe_shape(most, dimensions)),
            "work in tiles, or keep the pixels in a Buffer"};
    }
}

std::vector<cl_image_format> supported_formats(const Context& context, cl_mem_flags flags,
                                               cl_mem_object_type type) {
    constexpr std::string_view action = "list the device's image formats";
    cl_uint count = 0;
    check(driver().clGetSupportedImageFormats(context.native(), flags, type, 0, nullptr, &count), action);
    std::vector<cl_image_format> formats(count);
    if (count != 0) {
        check(driver().clGetSupportedImageFormats(context.native(), flags, type, count, formats.data(),
                                                  nullptr),
              action);
    }
    if (is_pocl_before(7, context.device().info())) { // it offers single halves, and its kernels garble them
        std::erase_if(formats, [](const cl_image_format& format) {
            return format.image_channel_order == CL_R && format.image_channel_data_type == CL_HALF_FLOAT;
        });
    }
    return formats;
}

/// Throws, listing those that the device has, if it lacks the image's.
cl_image_format native_image_format(const Context& context, const ImageRegion& image) {
    const DeviceInfo& device = context.device().info();
    const std::vector<cl_image_format> supported =
        supported_formats(context, native_image_flags(image, device), native_image_type(image));
    std::vector<std::string> others;
    for (const ChannelType& type : channel_types) {
        for (const auto& [channels, order] :
             {std::pair{1U, CL_R}, std::pair{2U, CL_RG}, std::pair{4U, CL_RGBA}}) {
            const PixelFormat format{type.element, channels, type.is_normalized};
            const cl_image_format native{static_cast<cl_channel_order>(order), type.native};
            if (std::ranges::none_of(supported, [&](const cl_image_format& offered) {
                    return offered.image_channel_order == native.image_channel_order &&
                           offered.image_channel_data_type == native.image_channel_data_type;
                })) {
                continue;
            }
            if (format == image.format()) {
                return native;
            }
            others.push_back(describe(format));
        }
    }
    throw Error{ErrorKind::device,
                fmt::format("'{}' has no {}-D images of {}", device.name, image.dimensions(),
                            describe(image.format())),
                others.empty() ? "keep the pixels in a Buffer, or use another device"
                               : fmt::format("its pixels can be {}", fmt::join(others, ", "))};
}

Owned<cl_sampler> create_sampler(const Context& context, const SamplerOptions& options) {
    constexpr std::array<cl_addressing_mode, 5> modes{CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                      CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                      CL_ADDRESS_MIRRORED_REPEAT};
    require_images(context.device().info());
    if (options.addressing >= Addressing::repeat && !options.normalized_coordinates) {
        throw Error{ErrorKind::usage, "a sampler can only repeat an image with normalized coordinates",
                    "set normalized_coordinates, and divide the kernel's coordinates by the image's size"};
    }
    const cl_bool is_normalized = options.normalized_coordinates ? CL_TRUE : CL_FALSE;
    const cl_filter_mode filter = options.filter == Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    return create("make a sampler", driver().clCreateSampler, context.native(), is_normalized,
                  modes.at(static_cast<std::size_t>(options.addressing)), filter);
}

} // namespace

ImageRegion::ImageRegion(const Queue& queue, const PixelFormat& format, const Axes& size, ImageAccess access)
    : format_{format}, dimensions_{size.dimensions}, access_{access}, extent_{as_extent(size)} {
    const DeviceInfo& device = queue.device().info();
    if (!exists_in_opencl(format)) {
        throw Error{
            ErrorKind::usage, fmt::format("OpenCL has no images of {}", describe(format)),
            "a pixel has 1, 2 or 4 channels of up to 32 bits, and only integers of 8 or 16 bits can be "
            "normalized"};
    }
    require_images(device);
    require_image_size(device, extent_, dimensions_);
    if (dimensions_ == 3 && access == ImageAccess::write_only && !device.has_3d_image_writes) {
        throw Error{ErrorKind::device, fmt::format("kernels cannot write to 3-D images on '{}'", device.name),
                    std::string{advice_on_3d_writes}};
    }
    const cl_image_format native_format = native_image_format(queue.context(), *this);
    const cl_image_desc shape{native_image_type(*this), extent_[0], extent_[1],
                              dimensions_ == 3 ? extent_[2] : 0};
    memory_ = allocate_counted(queue, volume(extent_), pixel_size(), [&](cl_int* status) {
        return driver().clCreateImage(queue.context().native(), native_image_flags(*this, device),
                                      &native_format, &shape, nullptr, status);
    });
}

ImageRegion ImageRegion::slice(const Axes& first, const Axes& size) const {
    if (first.dimensions != dimensions_ || size.dimensions != dimensions_) {
        throw Error{
            ErrorKind::usage,
            fmt::format("a slice of a {0}-D image needs {0} coordinates and {0} sizes, but was given {1} "
                        "and {2}",
                        dimensions_, first.dimensions, size.dimensions)};
    }
    const Triple available = extent();
    ImageRegion part = *this;
    part.extent_ = as_extent(size);
    for (std::size_t axis = 0; axis < dimensions_; ++axis) {
        if (first.along[axis] > available[axis] || size.along[axis] > available[axis] - first.along[axis]) {
            throw Error{ErrorKind::usage,
                        fmt::format("cannot take {} pixels from ({}) of a view that has {}",
                                    describe_shape(size.along, dimensions_),
                                    fmt::join(std::span{first.along}.first(dimensions_), ", "),
                                    describe_shape(available, dimensions_))};
        }
        part.origin_[axis] += first.along[axis];
    }
    return part;
}

cl_mem ImageRegion::native() const {
    return memory_ ? memory_->native() : nullptr;
}

std::string describe(const PixelFormat& format) {
    return (format.is_normalized ? "normalized " : "") + describe(DataType{format.channel, format.channels});
}

std::string describe(const ImageRegion& image) {
    return image.memory() ? fmt::format("{} pixels of {}", describe_shape(image.extent(), image.dimensions()),
                                        describe(image.format()))
                          : "no pixels";
}

} // namespace detail

Sampler::Sampler(const Queue& queue, const SamplerOptions& options)
    : handle_{detail::create_sampler(queue.context(), options)} {}

} // namespace cleat
