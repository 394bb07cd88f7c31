// What a caller's cl_mem is, since one C type stands for buffers, images and pipes.
#pragma once

#include "core/driver.hpp"

namespace cleat::detail {

/// "a buffer", "a pipe", "an image2d_t", and so on.
std::string describe_memory_type(cl_mem_object_type type);

/// Whether a parameter that is declared with this type of image takes such an object. A typedef takes any
/// image.
bool suits_image_type(cl_mem_object_type type, std::string_view declared);

} // namespace cleat::detail
