// For defining every function of calls.def with the types of its declaration.
#pragma once

#include <cstddef>
#include <tuple>

namespace cleat::check {

template <typename Function>
struct Prototype;

template <typename Returned, typename... Parameters>
struct Prototype<Returned(Parameters...)> {
    using Result = Returned;

    template <std::size_t FromEnd>
    using Parameter = std::tuple_element_t<sizeof...(Parameters) - FromEnd, std::tuple<Parameters...>>;
};

} // namespace cleat::check

// CLEAT_DECLARE(f, a, b) gives "A a, B b" with the types of f's declaration.
// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define CLEAT_PROTOTYPE(f) cleat::check::Prototype<decltype(f)>
#define CLEAT_DECLARE_0(f)
#define CLEAT_DECLARE_1(f, p) CLEAT_PROTOTYPE(f)::Parameter<1> p
#define CLEAT_DECLARE_2(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<2> p, CLEAT_DECLARE_1(f, __VA_ARGS__)
#define CLEAT_DECLARE_3(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<3> p, CLEAT_DECLARE_2(f, __VA_ARGS__)
#define CLEAT_DECLARE_4(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<4> p, CLEAT_DECLARE_3(f, __VA_ARGS__)
#define CLEAT_DECLARE_5(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<5> p, CLEAT_DECLARE_4(f, __VA_ARGS__)
#define CLEAT_DECLARE_6(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<6> p, CLEAT_DECLARE_5(f, __VA_ARGS__)
#define CLEAT_DECLARE_7(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<7> p, CLEAT_DECLARE_6(f, __VA_ARGS__)
#define CLEAT_DECLARE_8(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<8> p, CLEAT_DECLARE_7(f, __VA_ARGS__)
#define CLEAT_DECLARE_9(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<9> p, CLEAT_DECLARE_8(f, __VA_ARGS__)
#define CLEAT_DECLARE_10(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<10> p, CLEAT_DECLARE_9(f, __VA_ARGS__)
#define CLEAT_DECLARE_11(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<11> p, CLEAT_DECLARE_10(f, __VA_ARGS__)
#define CLEAT_DECLARE_12(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<12> p, CLEAT_DECLARE_11(f, __VA_ARGS__)
#define CLEAT_DECLARE_13(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<13> p, CLEAT_DECLARE_12(f, __VA_ARGS__)
#define CLEAT_DECLARE_14(f, p, ...) CLEAT_PROTOTYPE(f)::Parameter<14> p, CLEAT_DECLARE_13(f, __VA_ARGS__)
#define CLEAT_BY_COUNT(f, a, b, c, d, e, g, h, i, j, k, l, m, n, o, count, ...) CLEAT_DECLARE_##count
#define CLEAT_DECLARE(...) CLEAT_BY_COUNT(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, )(__VA_ARGS__)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
