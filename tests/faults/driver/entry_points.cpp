#include "check/api/prototype.hpp"
#include "failures.hpp"

namespace cleat::test {
namespace {

template <typename Result, typename... Parameters>
Result call_with_words(check::Api api, Parameters... arguments) {
    const check::Word words[]{check::to_word(arguments)..., 0};
    return check::from_word<Result>(pass_or_fail(api, words));
}

} // namespace
} // namespace cleat::test

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define CLEAT_CALL(name, ...)                                                                                \
    extern "C" __attribute__((visibility("default"))) CLEAT_PROTOTYPE(name)::Result name(                    \
        CLEAT_DECLARE(name __VA_OPT__(, ) __VA_ARGS__)) {                                                    \
        return cleat::test::call_with_words<CLEAT_PROTOTYPE(name)::Result>(                                  \
            cleat::check::Api::name __VA_OPT__(, ) __VA_ARGS__);                                             \
    }
#include "check/api/calls.def"
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
