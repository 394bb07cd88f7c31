// A kernel argument with its C++ type turned into data, for checking against the kernel's signature.
#pragma once

#include <cleat/buffer.hpp>
#include <cleat/detail/contents.hpp>

#include <array>
#include <bit>
#include <optional>
#include <type_traits>

namespace cleat::detail {

/// A scalar, a vector of scalars, or (with no `scalar`) any other type.
struct ValueType {
    std::optional<ElementType> scalar;
    std::size_t width = 1;
    std::size_t size = 0;
    ElementSet contents = any_element; ///< what a type with no `scalar` may hold
};

template <typename T>
struct VectorOf {};

template <Number T, std::size_t Width>
struct VectorOf<std::array<T, Width>> {
    using Scalar = T;
};

/// cl_float4 and its kin are unions around an array named s.
template <typename T>
requires std::is_union_v<T> && Number<std::remove_extent_t<decltype(T::s)>>
struct VectorOf<T> {
    using Scalar = std::remove_extent_t<decltype(T::s)>;
};

template <typename Qualified>
constexpr ValueType value_type_of() {
    using T = std::remove_cv_t<Qualified>;
    if constexpr (Number<T>) {
        return {element_type_of<T>(), 1, sizeof(T)};
    } else if constexpr (std::is_enum_v<T>) {
        return value_type_of<std::underlying_type_t<T>>();
    } else if constexpr (requires { typename VectorOf<T>::Scalar; }) {
        using Scalar = typename VectorOf<T>::Scalar;
        return {element_type_of<Scalar>(), sizeof(T) / sizeof(Scalar), sizeof(T)};
    } else {
        return {std::nullopt, 1, sizeof(T), contents_of<T>()};
    }
}

/// Refers to the caller's object, so it lives no longer than the call that takes it.
struct Argument {
    enum class Kind : std::uint8_t { value, view, const_view, local, memory_handle, sampler_handle };

    Kind kind = Kind::value;
    ValueType type;                 ///< of the value, or of one element
    const void* value = nullptr;    ///< for a value or a handle
    const Region* region = nullptr; ///< for a view
    std::uint64_t count = 0;        ///< for local memory
};

template <typename T>
Argument view_argument(const View<T>& view) {
    return {.kind = std::is_const_v<T> ? Argument::Kind::const_view : Argument::Kind::view,
            .type = value_type_of<T>(),
            .region = &region_of(view)};
}

template <typename T>
Argument argument_of(const Local<T>& local) {
    return {.kind = Argument::Kind::local, .type = value_type_of<T>(), .count = local.count};
}

template <typename T>
Argument argument_of(const T& object) {
    if constexpr (requires { view_argument(object); }) {
        return view_argument(object);
    } else if constexpr (std::is_same_v<T, cl_mem> || std::is_same_v<T, cl_sampler>) {
        return {.kind = std::is_same_v<T, cl_mem> ? Argument::Kind::memory_handle
                                                  : Argument::Kind::sampler_handle,
                .type = {.size = sizeof(void*)},
                .value = &object};
    } else {
        static_assert(Storable<T> && !std::is_array_v<T>,
                      "a kernel cannot reach host memory: pass a Buffer, such as queue.upload(values)");
        return {.kind = Argument::Kind::value, .type = value_type_of<T>(), .value = &object};
    }
}

} // namespace cleat::detail
