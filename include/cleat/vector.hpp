#pragma once

#include <cleat/detail/element_type.hpp>

namespace cleat {

/// One of OpenCL's vectors, with its size and alignment: Vector<float, 4> is a float4. A vector of three has
/// room for four.
template <detail::Number T, std::size_t Width>
requires(Width == 2 || Width == 3 || Width == 4 || Width == 8 ||
         Width == 16) struct alignas(sizeof(T) * std::bit_ceil(Width)) Vector {
    T s[std::bit_ceil(Width)];

    constexpr T& operator[](std::size_t lane) { return s[lane]; }
    constexpr const T& operator[](std::size_t lane) const { return s[lane]; }

    constexpr bool operator==(const Vector& other) const {
        bool is_equal = true;
        for (std::size_t lane = 0; lane < Width; ++lane) {
            is_equal = is_equal && s[lane] == other.s[lane];
        }
        return is_equal;
    }
};

} // namespace cleat
