// An image with its C++ type turned into data.
#pragma once

#include <cleat/buffer.hpp>
#include <cleat/pixel_format.hpp>

namespace cleat::detail {

constexpr bool exists_in_opencl(const PixelFormat& format) {
    if (format.channel > ElementType::float64 || !std::has_single_bit(format.channels) ||
        format.channels > 4) {
        return false;
    }
    const ElementTraits& channel = traits_of(format.channel);
    return format.is_normalized ? !channel.is_floating && channel.size <= 2 : channel.size <= 4;
}

using Triple = std::array<std::uint64_t, 3>;

/// A place or a size in an image.
struct Axes {
    Axes(Count x, Count y) : dimensions{2}, along{x, y, 0} {}
    Axes(Count x, Count y, Count z) : dimensions{3}, along{x, y, z} {}

    unsigned dimensions;
    Triple along;
};

/// A box of an image's pixels, which it keeps alive. One that has no image is empty.
class ImageRegion {
public:
    ImageRegion() = default;
    ImageRegion(const Queue& queue, const PixelFormat& format, const Axes& size, ImageAccess access);

    ImageRegion slice(const Axes& first, const Axes& size) const;

    const std::shared_ptr<Memory>& memory() const { return memory_; }
    const PixelFormat& format() const { return format_; }
    unsigned dimensions() const { return dimensions_; }
    ImageAccess access() const { return access_; }
    const Triple& origin() const { return origin_; }
    Triple extent() const { return memory_ ? extent_ : Triple{}; }
    std::size_t pixel_size() const { return format_.channels * traits_of(format_.channel).size; }
    std::uint64_t size() const { return memory_ ? extent_[0] * extent_[1] * extent_[2] * pixel_size() : 0; }
    cl_mem native() const;

private:
    std::shared_ptr<Memory> memory_;
    PixelFormat format_;
    unsigned dimensions_ = 2;
    ImageAccess access_ = ImageAccess::read_write;
    Triple origin_{};
    Triple extent_{};
};

} // namespace cleat::detail
