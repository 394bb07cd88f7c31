#pragma once

#include <cleat/detail/element_type.hpp>
#include <cleat/half.hpp>

namespace cleat {

namespace detail {

template <typename T>
concept VectorLane = Number<T> || std::is_same_v<T, Half>;

constexpr bool is_vector_width(std::size_t width) {
    return width == 2 || width == 3 || width == 4 || width == 8 || width == 16;
}

} // namespace detail

/// One of OpenCL's vectors, with its size and alignment: Vector<float, 4> is a float4. A vector of three has
/// room for four.
template <detail::VectorLane T, std::size_t Width>
requires(detail::is_vector_width(Width)) struct alignas(sizeof(T) * std::bit_ceil(Width)) Vector {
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
