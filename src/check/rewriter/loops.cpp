// A fault that is blocked must not turn into a loop that never ends.
#include "passes.hpp"
#include "uniformity.hpp"

namespace cleat::check::rewriter {
namespace {

void guard_loop(Rewrite& rewrite, const clang::Stmt& statement, const Loop& loop) {
    const auto is_load = [&](const clang::Stmt& node) { return rewrite.pointers.loads.contains(&node); };
    const bool is_counted =
        loop.step != nullptr && loop.condition != nullptr && !any_node(loop.condition, is_load);
    if (is_counted || (loop.condition != nullptr && rewrite.constant(loop.condition) == 0)) {
        return;
    }
    // One work-item cannot leave a loop with a barrier, unless it is alone there.
    const std::string_view guard =
        reaches_collective(&statement) ? "TWIN_STAYS" : "twin_may_go_on(twin_item)";
    if (loop.condition == nullptr) {
        rewrite.source.insert(rewrite.source.after(cast<clang::ForStmt>(statement).getRParenLoc()),
                              fmt::format(" if (!{}) break; else ", guard));
    } else {
        rewrite.source.replace(loop.condition,
                               fmt::format("({}) && {}", rewrite.source.text(loop.condition), guard));
    }
}

} // namespace

void guard_loops(Rewrite& rewrite, const Function& function) {
    for_each_node(function.body(), [&](const clang::Stmt& node) {
        if (const Loop loop = as_loop(node); loop.body != nullptr) {
            guard_loop(rewrite, node, loop);
        }
    });
}

} // namespace cleat::check::rewriter
