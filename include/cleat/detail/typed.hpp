// Views and numbers with their C++ type turned into data, for the compiled side of the algorithms.
#pragma once

#include <cleat/detail/argument.hpp>

#include <cstring>

namespace cleat::detail {

/// A number of any size that a kernel can compute with.
template <typename T>
concept Arithmetic = Number<T> && !std::is_same_v<std::remove_cv_t<T>, bool>;

/// A 32-bit or 64-bit integer or float.
template <typename T>
concept Wide = Arithmetic<T> && sizeof(T) >= 4;

/// What an algorithm writes to.
template <typename T>
concept Writable = !std::is_const_v<T>;

/// A view whose element type follows from another parameter.
template <typename T>
using Input = std::type_identity_t<View<const T>>;

struct TypedRegion {
    Region region;
    ElementType type;

    std::uint64_t size() const { return region.size() / traits_of(type).size; }
};

struct TypedValue {
    std::uint64_t bits = 0; ///< the value's bytes come first
    ElementType type;

    template <Arithmetic T>
    T as() const {
        T value{};
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }
};

template <Arithmetic T>
TypedRegion typed(const View<T>& view) {
    return {region_of(view), element_type_of<T>()};
}

template <Arithmetic T>
TypedValue typed(T value) {
    TypedValue erased{.type = element_type_of<T>()};
    std::memcpy(&erased.bits, &value, sizeof value);
    return erased;
}

} // namespace cleat::detail
