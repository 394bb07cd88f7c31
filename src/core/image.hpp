#pragma once

#include <cleat/detail/image_region.hpp>

#include <string>
#include <string_view>

namespace cleat::detail {

/// What to do where a kernel cannot write to a 3-D image.
inline constexpr std::string_view advice_on_3d_writes = "write to a Buffer, and queue.copy() it to the image";

/// "float", or "normalized uchar4".
std::string describe(const PixelFormat& format);

/// "640 x 480 pixels of float4".
std::string describe(const ImageRegion& image);

} // namespace cleat::detail
