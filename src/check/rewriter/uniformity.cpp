#include "uniformity.hpp"

namespace cleat::check::rewriter {
namespace {

/// The variable of the work-item's own that an lvalue lies in, or null.
const clang::VarDecl* own_variable(const clang::Expr* lvalue) {
    const clang::VarDecl* variable = enclosing_variable(lvalue);
    return variable != nullptr && !is_shared(space_of(variable->getType())) ? variable : nullptr;
}

} // namespace

bool is_collective(const clang::Stmt& node) {
    const llvm::StringRef name = builtin_name(node);
    return name == "barrier" || name == "wait_group_events" || starts_with(name, "work_group_") ||
           starts_with(name, "async_work_group");
}

bool reaches_collective(const clang::Stmt* statement) {
    static std::map<const clang::FunctionDecl*, bool> known;
    return any_node(statement, [](const clang::Stmt& node) {
        const clang::FunctionDecl* callee = own_callee(node);
        if (callee != nullptr && !known.contains(callee)) {
            const bool reaches = reaches_collective(callee->getBody());
            known[callee] = reaches;
        }
        return callee != nullptr ? known[callee] : is_collective(node);
    });
}

Uniformity::Uniformity(const Rewrite& rewrite) : rewrite_{rewrite} {
    for (std::size_t known = SIZE_MAX; known != varying_.size();) {
        known = varying_.size();
        for (const Function& function : rewrite.program.functions) {
            function_ = function.declaration;
            some_have_left_ = any_node(function_->getBody(),
                                       [](const clang::Stmt& node) { return isa<clang::GotoStmt>(node); });
            walk(function_->getBody(), 0);
        }
    }
}

bool Uniformity::varies(const clang::Stmt* expression) const {
    return any_node(expression, [&](const clang::Stmt& node) { return varies_itself(node); });
}

unsigned Uniformity::depth(const clang::Stmt& call) const {
    return depths_.at(&call);
}

bool Uniformity::varies_itself(const clang::Stmt& node) const {
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node)) {
        return varying_.contains(name->getDecl());
    }
    if (const auto load = rewrite_.pointers.loads.find(&node);
        load != rewrite_.pointers.loads.end() && rewrite_.pointers.reach.is_steady(load->second)) {
        return false;
    }
    const clang::Expr* loaded = loaded_lvalue(node);
    if (const clang::Expr* lvalue = loaded != nullptr ? loaded : changed_lvalue(node)) {
        return own_variable(lvalue) == nullptr && space_of_lvalue(lvalue) != Space::constant;
    }
    if (const clang::FunctionDecl* callee = own_callee(node)) {
        return varying_.contains(callee);
    }
    const llvm::StringRef name = builtin_name(node);
    const auto is_pointer = [](const clang::Expr* argument) { return argument->getType()->isPointerType(); };
    return isa<clang::StmtExpr>(node) || starts_with(name, "get_local_id") ||
           starts_with(name, "get_global_id") || name.contains("linear_id") || name.contains("sub_group") ||
           name.contains("scan") || starts_with(name, "__") ||
           (!name.empty() && llvm::any_of(cast<clang::CallExpr>(node).arguments(), is_pointer));
}

void Uniformity::note_change(const clang::Expr* lvalue) {
    if (const clang::VarDecl* variable = own_variable(lvalue);
        variable != nullptr && space_of(variable->getType()) != Space::constant) {
        varying_.insert(variable);
    }
}

void Uniformity::note_effects(const clang::Stmt& node, unsigned depth) {

    if (const clang::Expr* changed = changed_lvalue(node);
        changed != nullptr && (depth > 0 || varies(&node))) {
        note_change(changed);
    } else if (const clang::Expr* addressed = addressed_lvalue(node)) {
        note_change(addressed);
    } else if (const auto* assembly = dyn_cast<clang::AsmStmt>(&node)) {
        llvm::for_each(assembly->outputs(), [&](const clang::Expr* output) { note_change(output); });
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(&node)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            const auto* variable = dyn_cast<clang::VarDecl>(declaration);
            if (variable != nullptr && varies(variable->getInit())) {
                varying_.insert(variable);
            }
        }
    }

    // Other functions are judged with equal arguments, and a call varies if one of its arguments does.
    const clang::FunctionDecl* callee = own_callee(node);
    const bool reaches = callee != nullptr && reaches_collective(callee->getBody());
    for (unsigned index = 0; reaches && index < callee->getNumParams(); ++index) {
        if (varies(cast<clang::CallExpr>(node).getArg(index))) {
            varying_.insert(callee->getParamDecl(index));
        }
    }
    if (reaches || is_collective(node)) {
        depths_[&node] = depth;
    }
}

void Uniformity::note_jump(const clang::Stmt& jump, unsigned depth) {
    const auto* exit = dyn_cast<clang::ReturnStmt>(&jump);
    if (exit != nullptr && (depth > 0 || varies(exit))) {
        varying_.insert(function_);
    }
    if (depth == 0) {
        return;
    }
    some_have_left_ = some_have_left_ || exit != nullptr;
    for (const clang::Stmt* construct : llvm::reverse(enclosing_)) {
        varying_.insert(construct);
        if (isa<clang::BreakStmt>(jump) ||
            (isa<clang::ContinueStmt>(jump) && !isa<clang::SwitchStmt>(construct))) {
            break;
        }
    }
}

void Uniformity::walk_construct(const clang::Stmt& construct, const clang::Expr* condition, unsigned depth) {
    const clang::Stmt* start = as_loop(construct).start;
    walk(start, depth);
    const unsigned inner = depth + (varies(condition) || varying_.contains(&construct) ? 1 : 0);
    enclosing_.push_back(&construct);
    for (const clang::Stmt* child : construct.children()) {
        walk(child != start ? child : nullptr, inner);
    }
    enclosing_.pop_back();
}

void Uniformity::walk(const clang::Stmt* node, unsigned depth) {
    if (node == nullptr) {
        return;
    }
    depth = std::max(depth, some_have_left_ ? 1U : 0U);
    if (const Loop loop = as_loop(*node); loop.body != nullptr) {
        walk_construct(*node, loop.condition, depth);
        return;
    }
    if (const auto* selection = dyn_cast<clang::SwitchStmt>(node)) {
        walk_construct(*node, selection->getCond(), depth);
        return;
    }
    const clang::Expr* decider = deciding_operand(*node);
    const unsigned inner = depth + (varies(decider) ? 1 : 0);
    for (const clang::Stmt* child : node->children()) {
        walk(child, child == decider ? depth : inner);
    }
    note_effects(*node, depth);
    if (isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(node)) {
        note_jump(*node, depth);
    }
}

} // namespace cleat::check::rewriter
