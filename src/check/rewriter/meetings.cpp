// The barrier check. A function whose barriers are proved uniform stays as it is. Any other becomes one loop
// around one barrier (twin_meet in device/work_group.cl): each statement with a barrier, and the end, jumps
// there first, and goes on only if the whole group came from the same place. The loop has one entry and
// holds no cycle through a meeting, because PoCL's compiler crashes on irreducible control flow.
//
// PoCL also miscompiles a barrier that some paths go around, once checks follow it (twin_anchor there). For
// it, a function with such a barrier gets meetings even if they are uniform, and anchors go where paths join.
#include "check/twin/layout.h"
#include "functions.hpp"
#include "passes.hpp"
#include "steps.hpp"
#include "uniformity.hpp"

namespace cleat::check::rewriter {
namespace {

using Calls = std::vector<const clang::Stmt*>;

/// The calls in a statement that reach a collective.
Calls collective_calls(const clang::Stmt* statement) {
    Calls calls;
    for_each_node(statement, [&](const clang::Stmt& node) {
        const clang::FunctionDecl* callee = own_callee(node);
        if (callee != nullptr ? reaches_collective(callee->getBody()) : is_collective(node)) {
            calls.push_back(&node);
        }
    });
    return calls;
}

const clang::Stmt& first_collective(const clang::Stmt& call) {
    const clang::FunctionDecl* callee = own_callee(call);
    return callee != nullptr ? first_collective(*collective_calls(callee->getBody()).front()) : call;
}

/// Whether every run of a statement meets a collective.
bool always_meets(const clang::Stmt* node) {
    if (node == nullptr || as_loop(*node).body != nullptr || isa<clang::SwitchStmt>(node)) {
        return false;
    }
    const clang::FunctionDecl* callee = own_callee(*node);
    if (is_collective(*node) || (callee != nullptr && always_meets(callee->getBody()))) {
        return true;
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    if (isa<clang::IfStmt, clang::AbstractConditionalOperator>(node) ||
        (binary != nullptr && binary->isLogicalOp())) {
        return always_meets(*node->child_begin());
    }
    for (const clang::Stmt* child : node->children()) {
        if (always_meets(child)) {
            return true;
        }
        if (any_node(child, [](const clang::Stmt& inner) {
                return isa<clang::ReturnStmt, clang::GotoStmt>(inner);
            })) {
            break;
        }
    }
    return false;
}

/// Whether a statement has a jump that may go around one of its function's collectives.
bool may_jump_around(const clang::Stmt* node, bool precedes_collective, bool is_in_collective_loop) {
    if (node == nullptr || isa<clang::Expr>(node)) {
        return false;
    }
    if (isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(node)) {
        return isa<clang::ReturnStmt>(node) ? precedes_collective : is_in_collective_loop;
    }
    if (as_loop(*node).body != nullptr) {
        is_in_collective_loop = reaches_collective(node);
        precedes_collective = precedes_collective || is_in_collective_loop;
    }
    const std::vector<const clang::Stmt*> children{node->child_begin(), node->child_end()};
    for (const clang::Stmt* child : llvm::reverse(children)) {
        if (may_jump_around(child, precedes_collective, is_in_collective_loop)) {
            return true;
        }
        precedes_collective = precedes_collective || reaches_collective(child);
    }
    return isa<clang::GotoStmt>(node);
}

/// Whether a path goes around one of a function's collectives, other than by a loop that has no turn.
bool has_bypass(const Function& function) {
    const auto chooses_collective = [](const clang::Stmt& node) {
        return deciding_operand(node) != nullptr && as_loop(node).body == nullptr &&
               std::any_of(std::next(node.child_begin()), node.child_end(), reaches_collective);
    };
    return reaches_collective(function.body()) &&
           (any_node(function.body(), chooses_collective) || may_jump_around(function.body(), false, false));
}

clang::SourceLocation closing_parenthesis(const clang::Stmt& loop) {
    const auto* head = dyn_cast<clang::WhileStmt>(&loop);
    return head != nullptr ? head->getRParenLoc() : cast<clang::ForStmt>(loop).getRParenLoc();
}

class Meetings {
public:
    explicit Meetings(Rewrite& rewrite) : rewrite_{rewrite}, uniformity_{rewrite} {}

    void arrange() {
        std::vector<Function>& functions = rewrite_.program.functions;
        // With no votes, part of a group could come to a meeting in a call that would reach no barrier.
        const bool may_meet =
            rewrite_.selection.barriers ||
            llvm::none_of(functions, [&](const Function& function) { return is_divided(function); });
        for (Function& function : functions) {
            if (may_meet) {
                plan(function);
            }
        }
        for (Function& function : functions) {
            rewrite_.program.current = &function;
            if (function.has_meetings) {
                convert(function);
            } else if (needs_anchors()) {
                add_anchors(function);
            }
        }
    }

private:
    bool needs_anchors() const { return rewrite_.dialect.barrier_quirk == twin::BarrierQuirk::copies_tails; }

    bool is_divided(const Function& function) const {
        return llvm::any_of(collective_calls(function.body()),
                            [&](const clang::Stmt* call) { return uniformity_.depth(*call) > 0; });
    }

    /// A call that may reach no barrier is no fault in itself. Those who make it run ahead of the others,
    /// in a copy of the callee where a barrier is the fault.
    void plan(Function& function) {
        const Calls calls = collective_calls(function.body());
        function.votes = is_divided(function);
        function.has_meetings = function.votes || (needs_anchors() && has_bypass(function));
        function.calls_alone = llvm::any_of(calls, [&](const clang::Stmt* call) {
            return uniformity_.depth(*call) > 0 && !always_meets(call);
        });
        if (function.calls_alone) {
            copy_callees(calls);
        }
    }

    /// After each loop or call with a barrier, and at the ends of blocks and calls that a path goes around.
    void add_anchors(Function& function) {
        Source& source = rewrite_.source;
        const bool is_bypassed = has_bypass(function);
        for_each_node(function.body(), [&](const clang::Stmt& node) {
            if (!isa<clang::CompoundStmt>(node) || !rewrite_.usage.is_discarded(&node) ||
                !reaches_collective(&node)) {
                return;
            }
            for (const clang::Stmt* child : node.children()) {
                if (reaches_collective(child) && !is_barrier(*child)) {
                    source.insert(source.after(*child), " twin_anchor();");
                }
            }
            if (is_bypassed) {
                source.insert(source.before(node.getEndLoc()), " twin_anchor(); ");
            }
        });
        if (!function.alone_copy.empty()) {
            redirect_returns(rewrite_, function, "goto twin_exit;", "twin_exit:\n    twin_anchor();\n");
        }
    }

    void copy_callees(const Calls& calls) {
        for (const clang::Stmt* call : calls) {
            Function* callee =
                own_callee(*call) != nullptr ? &rewrite_.program.function_of(own_callee(*call)) : nullptr;
            if (callee != nullptr && callee->alone_copy.empty()) {
                callee->alone_copy = copy_without_barriers(rewrite_, *callee);
                copy_callees(collective_calls(callee->declaration->getBody()));
            }
        }
    }

    void convert(Function& function) {
        resumptions_.clear();
        visit(function.body());
        redirect_returns(
            rewrite_, function, "twin_anchor(); twin_at = twin_at_end; goto twin_meeting;",
            fmt::format("    twin_anchor();\n    twin_at = twin_at_end;\ntwin_meeting:\n    twin_next = {};\n"
                        "    if (twin_next != twin_at_end) goto twin_dispatch;\n",
                        function.votes ? "twin_meet(twin_item, twin_at, &twin_alone)"
                                       : "twin_meet_agreed(twin_at)"));
        // Volatile, so that no optimizer finds a second way into the loop.
        function.variables += "    uint twin_at = twin_at_end;\n    bool twin_alone = false;\n    volatile "
                              "uint twin_next = twin_at_end;\n";
        function.dispatch = fmt::format("twin_dispatch:\n    switch (twin_next) {{\n{}    case "
                                        "twin_at_fault: goto twin_meeting;\n    }}\n",
                                        resumptions_);
    }

    /// Text before a statement. `first` is a list of expressions, each with a comma after it.
    std::string meeting_at(std::uint32_t at, std::string_view first = {}) {
        resumptions_ += fmt::format("    case {0}: goto twin_resume_{0};\n", at);
        return fmt::format(" if (({1}twin_at = {0})) goto twin_meeting; else twin_resume_{0}: ", at, first);
    }

    /// A callee's barriers lie outside the meetings, so a single edge must lead from them to the next one.
    std::string meeting_after(const std::string& step) {
        return meeting_at(twin_at_turn + turns_++, step + (step.empty() ? "" : ", ") + "twin_anchor(), ");
    }

    /// Text that computes a condition ahead of its statement, if that takes a meeting after it.
    std::string meeting_after_condition(const clang::Expr* condition) {
        if (!needs_anchors() || !reaches_collective(condition) || condition->getType()->isPointerType()) {
            return {};
        }
        const std::string value =
            rewrite_.add_variable(rewrite_.types.name(condition->getType()), "condition");
        const std::string step = fmt::format("{} = ({})", value, rewrite_.source.text(condition));
        rewrite_.source.replace(condition, value);
        return meeting_after(step);
    }

    /// Text that makes the next statement, whose `part` is evaluated first, wait for the group.
    std::string meeting_for(const clang::Stmt* part) {
        const Calls calls = collective_calls(part);
        if (calls.empty()) {
            return {};
        }
        const unsigned depth = uniformity_.depth(*calls.front());
        const bool may_reach_none = depth > 0 && llvm::none_of(calls, always_meets);
        const bool is_guarded = depth > 0 && !may_reach_none && !always_meets(part);
        if (rewrite_.selection.barriers && (is_decided_inside(part) || is_guarded)) {
            rewrite_.twin.limits.push_back(
                fmt::format("no barrier check of the barrier under ?:, && or || in line {}",
                            rewrite_.source.line(part->getBeginLoc()).line));
        }
        // Of those who wait before different calls, the most deeply nested go first, and then the earliest.
        return meeting_at(may_reach_none
                              ? twin_at_call + (std::min(depth, 15U) << 13U) + (8191 - calls_++ % 8192)
                              : site_of(*calls.front()) + 1);
    }

    bool is_decided_inside(const clang::Stmt* part) const {
        return any_node(part, [&](const clang::Stmt& node) {
            const auto* binary = dyn_cast<clang::BinaryOperator>(&node);
            const bool decides =
                isa<clang::AbstractConditionalOperator>(node) || (binary != nullptr && binary->isLogicalOp());
            return isa<clang::StmtExpr>(node)
                       ? reaches_collective(&node)
                       : decides && uniformity_.varies(*node.child_begin()) &&
                             std::any_of(std::next(node.child_begin()), node.child_end(), reaches_collective);
        });
    }

    std::uint32_t site_of(const clang::Stmt& call) {
        const clang::Stmt& collective = first_collective(call);
        const std::uint32_t inner = rewrite_.ordering.collective_sites.at(&collective);
        if (&collective == &call) {
            return inner;
        }
        return rewrite_.add_site(call.getBeginLoc(), {.name = own_callee(call)->getNameAsString(),
                                                      .related = static_cast<std::int32_t>(inner)});
    }

    void meet_before(const clang::Stmt& statement, const clang::Stmt* part) {
        const std::string meeting = meeting_for(part);
        if (!meeting.empty()) {
            rewrite_.source.insert(rewrite_.source.before(statement.getBeginLoc()),
                                   meeting + (isa<clang::DeclStmt>(statement) ? "; " : ""));
        }
    }

    /// A condition with a barrier moves into the loop's body, where a meeting can come before it.
    void visit_loop(const clang::Stmt& statement, const Loop& loop) {
        if (rewrite_.selection.barriers && reaches_collective(loop.step)) {
            rewrite_.twin.limits.emplace_back("no barrier check of a barrier in the step of a for loop");
        }
        meet_before(statement, loop.start);
        Source& source = rewrite_.source;
        const auto* tail = dyn_cast<clang::DoStmt>(&statement);
        const std::size_t before_body =
            tail != nullptr ? source.after(tail->getDoLoc()) : source.after(closing_parenthesis(statement));
        const auto is_continue = [](const clang::Stmt& node) { return isa<clang::ContinueStmt>(node); };
        if (const std::string meeting = meeting_for(loop.condition); !meeting.empty()) {
            const std::string computation = meeting_after_condition(loop.condition);
            const std::string test =
                fmt::format("{}{}if (!({})) break; else ", meeting, computation, source.text(loop.condition));
            if (tail != nullptr) {
                source.insert(
                    before_body,
                    fmt::format(" {{ goto twin_first_{0}; while (1) {1}twin_first_{0}: ", turns_++, test));
                source.replace(source.range({tail->getWhileLoc(), tail->getRParenLoc()}), "} while (0)");
            } else {
                source.replace(loop.condition, "1");
                source.insert(before_body, test);
            }
        } else if (reaches_collective(loop.body) &&
                   (!always_meets(loop.body) || any_node(loop.body, is_continue))) {
            source.insert(before_body, meeting_at(twin_at_turn + turns_++));
        }
        visit(loop.body);
    }

    void visit(const clang::Stmt* statement) {
        if (statement == nullptr) {
            return;
        }
        if (const Loop loop = as_loop(*statement); loop.body != nullptr) {
            visit_loop(*statement, loop);
        } else if (isa<clang::IfStmt, clang::SwitchStmt>(statement)) {
            meet_before(*statement, deciding_operand(*statement));
            rewrite_.source.insert(rewrite_.source.before(statement->getBeginLoc()),
                                   meeting_after_condition(deciding_operand(*statement)));
            std::for_each(std::next(statement->child_begin()), statement->child_end(),
                          [&](const clang::Stmt* child) { visit(child); });
        } else if (isa<clang::CompoundStmt, clang::SwitchCase, clang::LabelStmt, clang::AttributedStmt>(
                       statement)) {
            if (const auto* label = dyn_cast<clang::LabelStmt>(statement)) { // a goto can close a loop too
                const std::size_t colon =
                    rewrite_.source.original().find(':', rewrite_.source.before(label->getIdentLoc()));
                rewrite_.source.insert(colon + 1, meeting_at(twin_at_turn + turns_++));
            }
            llvm::for_each(statement->children(), [&](const clang::Stmt* child) { visit(child); });
        } else {
            visit_simple(*statement);
        }
    }

    void visit_simple(const clang::Stmt& statement) {
        Source& source = rewrite_.source;
        meet_before(statement, &statement);
        const auto barrier = rewrite_.ordering.barriers.find(&statement);
        if (barrier != rewrite_.ordering.barriers.end()) {
            source.replace(&statement, barrier->second.pass); // the meeting was the barrier
        } else if (needs_anchors() && reaches_collective(&statement)) {
            if (isa<clang::Expr>(statement)) {
                source.replace(&statement, meeting_after(source.text(&statement)) + "(void)0");
            } else if (isa<clang::DeclStmt>(statement)) {
                source.insert(source.after(statement.getEndLoc()), meeting_after({}) + ";");
            }
        }
    }

    Rewrite& rewrite_;
    Uniformity uniformity_;

    std::string resumptions_;
    std::uint32_t calls_ = 0;
    std::uint32_t turns_ = 0;
};

} // namespace

void arrange_barriers(Rewrite& rewrite) {
    if (reaches_collective(rewrite.program.kernel->getBody())) {
        Meetings{rewrite}.arrange();
    }
}

void mark_collective(Rewrite& rewrite, const clang::Stmt& node) {
    const clang::FunctionDecl* callee = own_callee(node);
    if (callee != nullptr && reaches_collective(callee->getBody())) {
        const TextRange arguments{rewrite.source.after(cast<clang::CallExpr>(node).getCallee()->getEndLoc()),
                                  rewrite.source.after(node.getEndLoc())};
        rewrite.source.replace(&node, fmt::format("TWIN_CALL({}, {})", callee->getNameAsString(),
                                                  rewrite.source.text(arguments)));
    } else if (is_collective(node)) {
        const std::uint32_t site = rewrite.add_site(node.getBeginLoc(), {.name = builtin_name(node).str()});
        rewrite.ordering.collective_sites[&node] = site;
        rewrite.source.replace(&node,
                               fmt::format("TWIN_COLLECTIVE({}, {}, ({})0)", site, rewrite.source.text(&node),
                                           rewrite.types.name(cast<clang::Expr>(node).getType())));
    }
}

} // namespace cleat::check::rewriter
