// The barrier check. A function whose barriers are proved uniform stays as it is. Any other becomes one loop
// around one barrier (twin_meet in device/work_group.cl): each statement with a barrier, and the end, jumps
// there first, and goes on only if the whole group came from the same place. The loop has one entry and
// holds no cycle through a meeting, because PoCL's compiler crashes on irreducible control flow.
#include "check/twin/layout.h"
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

clang::SourceLocation closing_parenthesis(const clang::Stmt& loop) {
    const auto* head = dyn_cast<clang::WhileStmt>(&loop);
    return head != nullptr ? head->getRParenLoc() : cast<clang::ForStmt>(loop).getRParenLoc();
}

class Meetings {
public:
    explicit Meetings(Rewrite& rewrite) : rewrite_{rewrite}, uniformity_{rewrite} {}

    void arrange() {
        for (Function& function : rewrite_.functions) {
            plan(function);
        }
        for (Function& function : rewrite_.functions) {
            if (function.has_meetings) {
                convert(function);
            }
        }
    }

private:
    /// A call that may reach no barrier is no fault in itself. Those who make it run ahead of the others,
    /// in a copy of the callee where a barrier is the fault.
    void plan(Function& function) {
        const Calls calls = collective_calls(function.declaration->getBody());
        for (const clang::Stmt* call : calls) {
            const bool is_divided = uniformity_.depth(*call) > 0;
            function.has_meetings = function.has_meetings || is_divided;
            function.calls_alone = function.calls_alone || (is_divided && !always_meets(call));
        }
        if (function.calls_alone) {
            copy_callees(calls);
        }
    }

    void copy_callees(const Calls& calls) {
        for (const clang::Stmt* call : calls) {
            Function* callee =
                own_callee(*call) != nullptr ? &rewrite_.function_of(own_callee(*call)) : nullptr;
            if (callee != nullptr && callee->alone_copy.empty()) {
                callee->alone_copy = copy_without_barriers(rewrite_, *callee);
                copy_callees(collective_calls(callee->declaration->getBody()));
            }
        }
    }

    void convert(Function& function) {
        rewrite_.current = &function;
        resumptions_.clear();
        visit(function.declaration->getBody());
        redirect_returns(rewrite_, function, "twin_at = twin_at_end; goto twin_meeting;");
        // Volatile, so that no optimizer finds a second way into the loop.
        function.variables += "    uint twin_at = twin_at_end;\n    bool twin_alone = false;\n    volatile "
                              "uint twin_next = twin_at_end;\n";
        function.dispatch = fmt::format("twin_dispatch:\n    switch (twin_next) {{\n{}    case "
                                        "twin_at_fault: goto twin_meeting;\n    }}\n",
                                        resumptions_);
        function.epilogue = "    twin_at = twin_at_end;\ntwin_meeting:\n"
                            "    twin_next = twin_meet(twin_item, twin_at, &twin_alone);\n"
                            "    if (twin_next != twin_at_end) goto twin_dispatch;\n";
        if (!function.result_type.empty()) {
            function.variables +=
                fmt::format("    TWIN_ZEROED({}) twin_result = {{{{0}}}};\n", function.result_type);
            function.epilogue += "    return twin_result.value;\n";
        }
    }

    std::string meeting_at(std::uint32_t at) {
        resumptions_ += fmt::format("    case {0}: goto twin_resume_{0};\n", at);
        return fmt::format(" if ((twin_at = {0})) goto twin_meeting; else twin_resume_{0}: ", at);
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
        if (is_decided_inside(part) || is_guarded) {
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
        const std::uint32_t inner = rewrite_.collective_sites.at(&collective);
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
        if (reaches_collective(loop.step)) {
            rewrite_.twin.limits.emplace_back("no barrier check of a barrier in the step of a for loop");
        }
        meet_before(statement, loop.start);
        Source& source = rewrite_.source;
        const auto* tail = dyn_cast<clang::DoStmt>(&statement);
        const std::size_t before_body =
            tail != nullptr ? source.after(tail->getDoLoc()) : source.after(closing_parenthesis(statement));
        const auto is_continue = [](const clang::Stmt& node) { return isa<clang::ContinueStmt>(node); };
        if (const std::string meeting = meeting_for(loop.condition); !meeting.empty()) {
            const std::string test =
                fmt::format("{}if (!({})) break; else ", meeting, source.text(loop.condition));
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
            meet_before(*statement, *statement->child_begin());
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
            meet_before(*statement, statement);
            if (const auto barrier = rewrite_.barriers.find(statement); barrier != rewrite_.barriers.end()) {
                rewrite_.source.replace(statement, barrier->second.pass); // the meeting was the barrier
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

void check_barriers(Rewrite& rewrite) {
    if (reaches_collective(rewrite.kernel->getBody())) {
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
        rewrite.collective_sites[&node] = site;
        rewrite.source.replace(&node,
                               fmt::format("TWIN_COLLECTIVE({}, {}, ({})0)", site, rewrite.source.text(&node),
                                           rewrite.types.name(cast<clang::Expr>(node).getType())));
    }
}

} // namespace cleat::check::rewriter
