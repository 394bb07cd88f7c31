#pragma once

#include <cleat/signature.hpp>

namespace cleat {

/// What an image holds at each place.
struct PixelFormat {
    ElementType channel = ElementType::uint8; ///< of up to 32 bits
    std::size_t channels = 1;                 ///< 1, 2 or 4: OpenCL's R, RG and RGBA
    bool is_normalized = false;               ///< see Normalized

    bool operator==(const PixelFormat& other) const = default;
};

} // namespace cleat
