// A C++ type turned into data.
#pragma once

#include <cleat/detail/contents.hpp>
#include <cleat/half.hpp>
#include <cleat/vector.hpp>

#include <optional>
#include <span>

/// Lets a call find what CLEAT_STRUCT declares in the global namespace.
struct CleatGlobalScope {};

namespace cleat::detail {

struct StructLayout;

/// A scalar, a vector of scalars, or (with no `scalar`) any other type.
struct ValueType {
    std::optional<ElementType> scalar;
    std::size_t width = 1;
    std::size_t size = 0;
    ElementSet contents = any_element;    ///< what a type with no `scalar` may hold
    const StructLayout* layout = nullptr; ///< for a struct that CLEAT_STRUCT describes

    bool operator==(const ValueType& other) const = default;
};

constexpr ValueType scalar_type(ElementType scalar) {
    return {scalar, 1, traits_of(scalar).size};
}

struct StructMember {
    std::string_view name;
    std::size_t offset;
    ValueType type;                       ///< of one element, if the member is an array
    std::array<std::size_t, 3> extents{}; ///< of an array, the outermost first, and then zeros
};

struct StructLayout {
    std::string_view name;
    std::span<const StructMember> members;
};

template <typename T>
concept Described = requires {
    cleat_description(std::type_identity<T>{}, CleatGlobalScope{});
};

template <Described T>
inline constexpr auto description_of = cleat_description(std::type_identity<T>{}, CleatGlobalScope{});

template <Described T>
inline constexpr StructLayout described_layout{description_of<T>.name, description_of<T>.members};

template <typename T>
struct VectorOf {};

template <Number T, std::size_t Width>
struct VectorOf<std::array<T, Width>> {
    using Scalar = T;
    static constexpr std::size_t width = Width;
};

template <VectorLane T, std::size_t Width>
struct VectorOf<Vector<T, Width>> {
    using Scalar = T;
    static constexpr std::size_t width = Width;
};

/// cl_float4 and its kin are unions around an array named s.
template <typename T>
requires std::is_union_v<T> && Number<std::remove_extent_t<decltype(T::s)>>
struct VectorOf<T> {
    using Scalar = std::remove_extent_t<decltype(T::s)>;
    static constexpr std::size_t width = sizeof(T) / sizeof(Scalar);
};

template <typename Qualified>
constexpr ValueType value_type_of() {
    using T = std::remove_cv_t<Qualified>;
    if constexpr (Number<T>) {
        return scalar_type(element_type_of<T>());
    } else if constexpr (std::is_same_v<T, Half>) {
        return scalar_type(ElementType::float16);
    } else if constexpr (std::is_enum_v<T>) {
        return value_type_of<std::underlying_type_t<T>>();
    } else if constexpr (requires { typename VectorOf<T>::Scalar; }) {
        return {value_type_of<typename VectorOf<T>::Scalar>().scalar, VectorOf<T>::width, sizeof(T)};
    } else if constexpr (Described<T>) {
        return {std::nullopt, 1, sizeof(T), contents_of<T>(), &described_layout<T>};
    } else {
        return {std::nullopt, 1, sizeof(T), contents_of<T>()};
    }
}

/// Whether OpenCL C has a type for it, given the description of a struct.
template <typename T>
constexpr bool has_device_type() {
    if constexpr (requires { VectorOf<T>::width; }) {
        constexpr std::size_t width = VectorOf<T>::width;
        return is_vector_width(width) &&
               sizeof(T) == std::bit_ceil(width) * sizeof(typename VectorOf<T>::Scalar);
    } else {
        return Number<T> || std::is_same_v<T, Half> || std::is_enum_v<T> || Described<T>;
    }
}

} // namespace cleat::detail
