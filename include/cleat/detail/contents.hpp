// What C++ can prove about the numbers inside a struct or a class.
#pragma once

#include <cleat/detail/element_type.hpp>

#include <utility>

namespace cleat::detail {

/// A bit for each ElementType.
using ElementSet = std::uint32_t;

constexpr ElementSet set_of(ElementType type) {
    return ElementSet{1} << static_cast<unsigned>(type);
}

inline constexpr ElementSet any_integer = set_of(ElementType::float16) - 1;
inline constexpr ElementSet any_element = 2 * set_of(ElementType::float64) - 1;

/// Can initialize a member of one of these types, and no other.
template <ElementSet Types, std::size_t Place>
struct MemberIn {
    template <Number T>
    requires((Types & set_of(element_type_of<T>())) != 0) operator T() &&;

    /// Keeps a member's constructor that takes anything from being tried.
    template <typename T>
    requires(!std::is_scalar_v<T> && !std::is_aggregate_v<T>) operator T() && = delete;
};

/// Whether an aggregate has exactly so many members, those of its arrays and structs counted singly, and all
/// are of these types.
template <typename T, ElementSet Types, std::size_t... Places>
constexpr bool has_members(std::index_sequence<Places...> /*members*/) {
    constexpr bool takes_these = requires {
        T{MemberIn<Types, Places>{}...};
    };
    constexpr bool takes_more = requires {
        T{MemberIn<Types, Places>{}..., MemberIn<any_element, 0>{}};
    };
    return takes_these && !takes_more;
}

/// `Types` if they fill the aggregate at `Size` bytes each, or else the empty set.
template <typename T, ElementSet Types, std::size_t Size>
inline constexpr ElementSet filling =
    sizeof(T) % Size == 0 && has_members<T, Types>(std::make_index_sequence<sizeof(T) / Size>{}) ? Types : 0;

/// An aggregate no larger than a double16, with no union in it: a constant's bits cannot be cast to one.
template <typename T>
concept Inspectable = std::is_aggregate_v<T> && sizeof(T) <= 128 && requires {
    typename std::bool_constant<(static_cast<void>(std::bit_cast<T>(std::array<char, sizeof(T)>{})), true)>;
};

/// std::chrono::duration and time_point.
template <typename T>
concept TimeLike = Number<typename T::rep> && sizeof(T) == sizeof(typename T::rep) && requires {
    typename T::period;
};

template <typename T>
concept ComplexLike = std::is_floating_point_v<typename T::value_type> &&
                          sizeof(T) == 2 * sizeof(typename T::value_type) &&
                      requires(const T& number) {
    number.imag();
};

/// The first of the usual layouts that an aggregate has, or the empty set.
template <Inspectable T>
constexpr ElementSet layout_of() {
    using enum ElementType;
    for (const ElementSet types :
         {filling<T, set_of(float32), 4>, filling<T, set_of(float64), 8>, filling<T, set_of(int32), 4>,
          filling<T, set_of(uint32), 4>, filling<T, set_of(int64), 8>, filling<T, set_of(uint64), 8>,
          filling<T, set_of(float32) | set_of(int32) | set_of(uint32), 4>,
          filling<T, set_of(float64) | set_of(int64) | set_of(uint64), 8>}) {
        if (types != 0) {
            return types;
        }
    }
    return 0;
}

/// The types of number that a T may hold: all of them, unless it provably holds fewer.
template <typename T>
constexpr ElementSet contents_of() {
    // Equal floats can differ in their bits, so a type whose values cannot has no float in it, unless it is
    // made of bytes, which may store anything.
    constexpr bool has_no_float = std::has_unique_object_representations_v<T> && alignof(T) > 1;
    constexpr ElementSet possible = has_no_float ? any_integer : any_element;
    if constexpr (Number<T>) {
        return set_of(element_type_of<T>());
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == sizeof(double) ? set_of(ElementType::float64) : 0;
    } else if constexpr (TimeLike<T>) {
        return contents_of<typename T::rep>();
    } else if constexpr (ComplexLike<T>) {
        return contents_of<typename T::value_type>();
    } else if constexpr (Inspectable<T>) {
        return layout_of<T>() != 0 ? layout_of<T>() : possible;
    } else {
        return possible;
    }
}

} // namespace cleat::detail
