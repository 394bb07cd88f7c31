// Says where a twin's checks see less than they do as a rule.
#include "passes.hpp"
#include "steps.hpp"

namespace cleat::check::rewriter {
namespace {

void list_waits(Rewrite& rewrite) {
    using Scope = Ordering::Wait::Scope;
    const Ordering& ordering = rewrite.ordering;
    const auto add = [&](const Ordering::Wait& wait, std::string_view whom) {
        rewrite.twin.weakenings.push_back(
            {twin::Weakening::Check::races,
             fmt::format("{} may wait for {}, so what follows it counts as ordered", wait.what, whom)});
    };
    const Ordering::Wait* within_group = ordering.first_wait(Scope::group);
    if (within_group == nullptr && ordering.has_local_flags) {
        within_group = ordering.first_wait(Scope::local_flag);
    }
    if (const Ordering::Wait* across = ordering.first_wait(Scope::launch)) {
        add(*across, "any other work-item");
    } else if (within_group != nullptr) {
        add(*within_group, "a work-item of its group");
    }
}

void list_lost_pointers(Rewrite& rewrite) {
    const Reach& reach = rewrite.pointers.reach;
    if (llvm::any_of(all_spaces, [&](Space space) { return reach.loses(space); })) {
        rewrite.twin.weakenings.push_back(
            {twin::Weakening::Check::bounds,
             "a pointer goes through memory or an integer, and then only has to hit some object"});
    }
    const bool has_escaped_marks = llvm::any_of(
        rewrite.values.keepers, [&](const auto& entry) { return rewrite.flow.escapes(*entry.first); });
    if (has_escaped_marks && reach.loses_private()) {
        rewrite.twin.weakenings.push_back(
            {twin::Weakening::Check::uninitialized,
             "a private pointer goes through memory or an integer, so variables whose address is taken count "
             "as written"});
    }
}

} // namespace

void note_wait(Rewrite& rewrite, const clang::Stmt& node, Ordering::Wait::Scope scope,
               std::string_view what) {
    rewrite.ordering.waits.push_back(
        {scope, fmt::format("{} in line {}", what, rewrite.source.line(node.getBeginLoc()).line)});
}

void list_weakenings(Rewrite& rewrite) {
    if (rewrite.selection.races) {
        list_waits(rewrite);
    }
    list_lost_pointers(rewrite);
}

} // namespace cleat::check::rewriter
