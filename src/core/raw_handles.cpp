#include "core/raw_handles.hpp"

#include <algorithm>
#include <array>

namespace cleat::detail {
namespace {

struct ImageType {
    cl_mem_object_type type;
    std::string_view name;
};

constexpr std::array<ImageType, 6> image_types{{
    {CL_MEM_OBJECT_IMAGE1D, "image1d_t"},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t"},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t"},
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t"},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t"},
    {CL_MEM_OBJECT_IMAGE3D, "image3d_t"},
}};

} // namespace

std::string describe_memory_type(cl_mem_object_type type) {
    if (const auto* image = std::ranges::find(image_types, type, &ImageType::type);
        image != image_types.end()) {
        return std::string{"an "}.append(image->name);
    }
    return type == CL_MEM_OBJECT_BUFFER ? "a buffer" : "a pipe";
}

bool suits_image_type(cl_mem_object_type type, std::string_view declared) {
    const auto* given = std::ranges::find(image_types, type, &ImageType::type);
    const auto* wanted = std::ranges::find(image_types, declared, &ImageType::name);
    return given != image_types.end() && (wanted == given || wanted == image_types.end());
}

} // namespace cleat::detail
