// Describing a struct once, for the host and the device:
//
//     struct Particle {
//         cleat::Vector<float, 4> position;
//         float mass;
//     };
//     CLEAT_STRUCT(Particle, position, mass);
#pragma once

#include <cleat/detail/value_type.hpp>

#include <cstddef>
#include <string>

namespace cleat {
namespace detail {

template <std::size_t Members>
struct Description {
    std::string_view name;
    std::array<StructMember, Members> members;
};

template <typename... Members>
constexpr Description<sizeof...(Members)> described(std::string_view name, const Members&... members) {
    return {name.substr(name.find_last_of(": ") + 1), {members...}};
}

template <typename T>
struct AsArray {
    using Type = T;
};

template <typename T, std::size_t Size>
struct AsArray<std::array<T, Size>> {
    using Type = typename AsArray<T>::Type[Size];
};

template <typename T, std::size_t Size>
struct AsArray<T[Size]> {
    using Type = typename AsArray<T>::Type[Size];
};

/// Initializes a base of T, and no member.
template <typename T>
struct BaseOf {
    template <typename Base>
    requires(std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>) operator Base() const;
};

/// An aggregate that takes one initializer for each of its members.
template <typename T>
concept MembersAlone = std::is_aggregate_v<T> && !requires {
    T{BaseOf<T>{}};
};

template <typename Declared>
constexpr StructMember struct_member(std::string_view name, std::size_t offset) {
    using T = typename AsArray<std::remove_cv_t<Declared>>::Type;
    using Element = std::remove_cv_t<std::remove_all_extents_t<T>>;
    static_assert(has_device_type<Element>() && std::rank_v<T> <= 3,
                  "CLEAT_STRUCT: a member has to be a number, a cleat::Half, a cleat::Vector, a struct with "
                  "its own CLEAT_STRUCT before this one, or an array of those with up to three dimensions");
    return {name,
            offset,
            value_type_of<Element>(),
            {std::extent_v<T, 0>, std::extent_v<T, 1>, std::extent_v<T, 2>}};
}

std::string definition_of(const ValueType& type);

} // namespace detail

/// The OpenCL C that declares a described struct and those inside it. Put it before a program's source.
/// Throws if OpenCL C would lay the members out in another way than the host does.
template <detail::Described T>
std::string definition_of() {
    return detail::definition_of(detail::value_type_of<T>());
}

} // namespace cleat

/// Lists all members of a struct, up to 64. It stands in the struct's namespace or in the global one. The
/// device then knows the struct by the same name, and a launch compares the two layouts.
#define CLEAT_STRUCT(Type, ...)                                                                              \
    [[maybe_unused]] inline void cleat_lists_every_member(const Type& cleat_struct) {                        \
        []<typename CleatType>([[maybe_unused]] const CleatType& cleat_object) {                             \
            constexpr bool cleat_has_more = ::cleat::detail::MembersAlone<CleatType> && requires {           \
                CleatType{CLEAT_EACH(CLEAT_NO_VALUE, Type, __VA_ARGS__), {}};                                \
            };                                                                                               \
            static_assert(!cleat_has_more, "CLEAT_STRUCT: list every member of " #Type);                     \
            if constexpr (!cleat_has_more) {                                                                 \
                [[maybe_unused]] const auto& [CLEAT_EACH(CLEAT_BINDING, Type, __VA_ARGS__)] = cleat_object;  \
            }                                                                                                \
        }(cleat_struct);                                                                                     \
    }                                                                                                        \
    [[maybe_unused]] constexpr auto cleat_description(std::type_identity<Type>, ::CleatGlobalScope) {        \
        return ::cleat::detail::described(#Type, CLEAT_EACH(CLEAT_MEMBER, Type, __VA_ARGS__));               \
    }                                                                                                        \
    static_assert(std::is_trivially_copyable_v<Type>, "CLEAT_STRUCT: the struct has to be copyable as "      \
                                                      "bytes")

#define CLEAT_NO_VALUE(Type, member)                                                                         \
    {}
#define CLEAT_BINDING(Type, member) cleat_member_##member
#define CLEAT_MEMBER(Type, member)                                                                           \
    ::cleat::detail::struct_member<decltype(Type::member)>(#member, offsetof(Type, member))

// Each scan of the text expands one more member.
#define CLEAT_EACH(macro, Type, ...) CLEAT_SCAN_64(CLEAT_EACH_FROM(macro, Type, __VA_ARGS__, ))
#define CLEAT_EACH_FROM(macro, Type, member, ...)                                                            \
    macro(Type, member) __VA_OPT__(, CLEAT_EACH_AGAIN CLEAT_CALL(macro, Type, __VA_ARGS__))
#define CLEAT_EACH_AGAIN() CLEAT_EACH_FROM
#define CLEAT_CALL ()
#define CLEAT_SCAN_64(...) CLEAT_SCAN_16(CLEAT_SCAN_16(CLEAT_SCAN_16(CLEAT_SCAN_16(__VA_ARGS__))))
#define CLEAT_SCAN_16(...) CLEAT_SCAN_4(CLEAT_SCAN_4(CLEAT_SCAN_4(CLEAT_SCAN_4(__VA_ARGS__))))
#define CLEAT_SCAN_4(...) CLEAT_SCAN(CLEAT_SCAN(CLEAT_SCAN(CLEAT_SCAN(__VA_ARGS__))))
#define CLEAT_SCAN(...) __VA_ARGS__
