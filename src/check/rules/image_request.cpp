#include "image_request.hpp"

#include <algorithm>

namespace cleat::check {
namespace {

std::size_t channel_count(cl_channel_order order) {
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH:
        return 1;
    case CL_RG:
    case CL_RA:
        return 2;
    case CL_RGBA:
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR:
    case CL_sRGBA:
    case CL_sBGRA:
        return 4;
    default:
        return 0;
    }
}

std::size_t pixel_size_of(const cl_image_format& format) {
    const std::size_t channels = channel_count(format.image_channel_order);
    switch (format.image_channel_data_type) {
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
        return channels;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT:
        return 2 * channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
        return 4 * channels;
    case CL_UNORM_SHORT_565: // these pack a whole pixel
    case CL_UNORM_SHORT_555:
        return 2;
    case CL_UNORM_INT_101010:
    case CL_UNORM_INT_101010_2:
        return 4;
    default:
        return 0;
    }
}

cl_image_desc description_of(const Call& call) {
    if (const auto* given = call.get<const cl_image_desc*>("image_desc")) {
        return *given;
    }
    cl_image_desc description{};
    if (call.has("image_width")) {
        description.image_type = call.has("image_depth") ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
        description.image_width = call.get<std::size_t>("image_width");
        description.image_height = call.get<std::size_t>("image_height");
        description.image_depth = call.get<std::size_t>("image_depth");
        description.image_row_pitch = call.get<std::size_t>("image_row_pitch");
        description.image_slice_pitch = call.get<std::size_t>("image_slice_pitch");
    }
    return description;
}

} // namespace

Extent ImageRequest::host_extent(std::uintptr_t address) const {
    const std::size_t width = pixels[0] * pixel_size;
    const bool rows_are_layers = type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch != 0;
    const std::size_t row = rows_are_layers ? slice_pitch : std::max(row_pitch, width);
    return {address, width, pixels[1], row, pixels[2], std::max(slice_pitch, row * pixels[1])};
}

Size3 ImageRequest::limits_on(const Device& device) const {
    const auto [width, height] = device.max_image_2d;
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return {device.max_image_buffer, 1, 1};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return {width, device.max_image_layers, 1};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return {width, height, device.max_image_layers};
    case CL_MEM_OBJECT_IMAGE3D:
        return device.max_image_3d;
    default:
        return {width, height, 1};
    }
}

std::optional<ImageRequest> image_request(const Call& call) {
    const auto* format = call.get<const cl_image_format*>("image_format");
    if (format == nullptr) {
        return std::nullopt;
    }
    const cl_image_desc given = description_of(call);
    const auto request = [&](const Size3& pixels, cl_uint dimensions) {
        return ImageRequest{
            given.image_type,       pixels, dimensions, pixel_size_of(*format), given.image_row_pitch,
            given.image_slice_pitch};
    };
    switch (given.image_type) {
    case CL_MEM_OBJECT_IMAGE1D:
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return request({given.image_width, 1, 1}, 1);
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return request({given.image_width, given.image_array_size, 1}, 2);
    case CL_MEM_OBJECT_IMAGE2D:
        return request({given.image_width, given.image_height, 1}, 2);
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return request({given.image_width, given.image_height, given.image_array_size}, 3);
    case CL_MEM_OBJECT_IMAGE3D:
        return request({given.image_width, given.image_height, given.image_depth}, 3);
    default:
        return std::nullopt;
    }
}

} // namespace cleat::check
