// The OpenCL functions that the program binds to, in place of its loader's.
#include "preload.hpp"

#include <tuple>

namespace cleat::check {
namespace {

template <typename Function>
struct Prototype;

template <typename Returned, typename... Parameters>
struct Prototype<Returned(Parameters...)> {
    using Result = Returned;
    template <std::size_t FromEnd>
    using Parameter = std::tuple_element_t<sizeof...(Parameters) - FromEnd, std::tuple<Parameters...>>;

    static Result call(const void* caller, Api api, Parameters... arguments) {
        const CheckerServices* checker = inside ? nullptr : start_checker(caller);
        if (checker == nullptr) {
            return reinterpret_cast<Result (*)(Parameters...)>(loader_function(api, caller))(arguments...);
        }
        const InsideScope scope;
        const Word words[]{to_word(arguments)..., 0};
        return from_word<Result>(checker->dispatch(api, words, caller));
    }
};

} // namespace
} // namespace cleat::check

// CLEAT_DECLARE(f, a, b) gives "A a, B b" with the types of f's declaration.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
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

#define CLEAT_DEFINE(name, declarations, arguments)                                                          \
    CLEAT_EXPORT CLEAT_PROTOTYPE(name)::Result name declarations {                                           \
        return CLEAT_PROTOTYPE(name)::call arguments;                                                        \
    }
#define CLEAT_CALL(name, ...)                                                                                \
    CLEAT_DEFINE(name, (CLEAT_DECLARE(name __VA_OPT__(, ) __VA_ARGS__)),                                     \
                 (__builtin_return_address(0), cleat::check::Api::name __VA_OPT__(, ) __VA_ARGS__))
#include "check/api/calls.def"
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)

cleat::check::FunctionTable cleat::check::entry_points() {
    return {
#define CLEAT_CALL(name, ...) reinterpret_cast<void*>(&::name),
#include "check/api/calls.def"
    };
}
