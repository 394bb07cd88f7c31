// The OpenCL functions that the program binds to, in place of its loader's.
#include "check/api/prototype.hpp"
#include "preload.hpp"

namespace cleat::check {
namespace {

template <typename Result, typename... Parameters>
Result intercept(const void* caller, Api api, Parameters... arguments) {
    const CheckerServices* checker = inside ? nullptr : start_checker(caller);
    if (checker == nullptr) {
        return reinterpret_cast<Result (*)(Parameters...)>(loader_function(api, caller))(arguments...);
    }
    const InsideScope scope;
    const Word words[]{to_word(arguments)..., 0};
    return from_word<Result>(checker->dispatch(api, words, caller));
}

} // namespace
} // namespace cleat::check

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)

#define CLEAT_DEFINE(name, declarations, arguments)                                                          \
    CLEAT_EXPORT CLEAT_PROTOTYPE(name)::Result name declarations {                                           \
        return cleat::check::intercept<CLEAT_PROTOTYPE(name)::Result> arguments;                             \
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
