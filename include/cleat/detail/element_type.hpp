#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace cleat::detail {

/// The kinds of number that an array can hold.
enum class ElementType : std::uint8_t {
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float16,
    float32,
    float64
};

struct ElementTraits {
    std::string_view name;        ///< as NumPy spells it
    std::string_view opencl_name; ///< as OpenCL C spells it
    std::size_t size;
    bool is_signed;
    bool is_floating;
};

inline constexpr std::array<ElementTraits, 11> element_traits{{
    {"int8", "char", 1, true, false},
    {"uint8", "uchar", 1, false, false},
    {"int16", "short", 2, true, false},
    {"uint16", "ushort", 2, false, false},
    {"int32", "int", 4, true, false},
    {"uint32", "uint", 4, false, false},
    {"int64", "long", 8, true, false},
    {"uint64", "ulong", 8, false, false},
    {"float16", "half", 2, true, true},
    {"float32", "float", 4, true, true},
    {"float64", "double", 8, true, true},
}};

constexpr const ElementTraits& traits_of(ElementType type) {
    return element_traits[static_cast<std::size_t>(type)];
}

template <typename T>
concept Number = std::is_arithmetic_v<T> && sizeof(T) <= 8 &&
                 !std::is_same_v<std::remove_cv_t<T>, long double>;

template <Number T>
constexpr ElementType element_type_of() {
    if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? ElementType::float32 : ElementType::float64;
    } else {
        // OpenCL's char is signed on every host.
        constexpr bool is_signed = std::is_signed_v<T> || std::is_same_v<std::remove_cv_t<T>, char>;
        return static_cast<ElementType>(2 * std::countr_zero(sizeof(T)) + (is_signed ? 0 : 1));
    }
}

} // namespace cleat::detail
