// Finds the barriers after which local memory is only read until the next one. No read there can race, so
// the inner loops of tiled kernels skip the race check. A wrong answer could only hide a race.
#include "passes.hpp"

namespace cleat::check::rewriter {
namespace {

/// Works backwards. Each function takes whether a write can come after a statement, before the next
/// barrier, and returns the same for the point before it.
class WriteSearch {
public:
    explicit WriteSearch(const Rewrite& rewrite) : rewrite_{rewrite} {}

    bool before_call(const clang::FunctionDecl* function, bool after) {
        if (const auto known = calls_.find({function, after}); known != calls_.end()) {
            return known->second;
        }
        const bool outer = std::exchange(after_return_, after);
        const bool result = before(function->getBody(), after);
        after_return_ = outer;
        return calls_[{function, after}] = result;
    }

    bool is_followed_by_write(const clang::Stmt* barrier) const {
        return !seen_.contains(barrier) || busy_.contains(barrier);
    }

private:
    bool before(const clang::Stmt* node, bool after) {
        if (node == nullptr) {
            return after;
        }
        if (isa<clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt>(node)) {
            return true;
        }
        if (const Loop loop = as_loop(*node); loop.body != nullptr) {
            const bool once = before(loop.condition, before(loop.body, before(loop.step, after)) || after);
            const bool again = once != after && before(loop.body, before(loop.step, once));
            return before(loop.start, once || again);
        }
        if (const auto* branch = dyn_cast<clang::IfStmt>(node)) {
            const bool taken = before(branch->getThen(), after);
            return before(branch->getCond(), before(branch->getElse(), after) || taken);
        }
        bool writes = at(*node, after);
        const std::vector<const clang::Stmt*> children{node->child_begin(), node->child_end()};
        for (const clang::Stmt* child : llvm::reverse(children)) {
            writes = before(child, writes);
        }
        return writes || isa<clang::SwitchStmt>(node);
    }

    /// The node's own effect, which comes after that of its operands.
    bool at(const clang::Stmt& node, bool after) {
        if (isa<clang::ReturnStmt>(node)) {
            return after_return_;
        }
        if (const clang::FunctionDecl* callee = own_callee(node)) {
            return before_call(callee, after);
        }
        constexpr std::int64_t local_fence = 1;
        if (is_barrier(node) &&
            (rewrite_.constant(cast<clang::CallExpr>(node).getArg(0)).value_or(0) & local_fence) != 0) {
            seen_.insert(&node);
            if (after) {
                busy_.insert(&node);
            }
            return false;
        }
        return after || rewrite_.ordering.local_writes.contains(&node);
    }

    const Rewrite& rewrite_;
    bool after_return_ = false;
    std::map<std::pair<const clang::FunctionDecl*, bool>, bool> calls_;
    std::set<const clang::Stmt*> seen_;
    std::set<const clang::Stmt*> busy_;
};

} // namespace

void find_quiet_intervals(Rewrite& rewrite) {
    WriteSearch search{rewrite};
    rewrite.ordering.starts_quiet = !search.before_call(rewrite.program.kernel, false);
    std::set<std::string> definitions;
    for (const auto& [call, barrier] : rewrite.ordering.barriers) {
        definitions.insert(fmt::format("#define {} {}\n", barrier.quiet, !search.is_followed_by_write(call)));
    }
    for (const std::string& definition : definitions) {
        rewrite.definitions += definition;
    }
}

} // namespace cleat::check::rewriter
