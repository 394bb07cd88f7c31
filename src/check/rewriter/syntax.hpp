// Clang's syntax tree, and a few questions about it.
#pragma once

#include "clang_versions.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/TypeLoc.h>

#include <bit>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>

namespace cleat::check::rewriter {

using llvm::cast;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;

/// The kernel does something that cannot be checked. The message completes "not checked: ...".
class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Visits a statement and all inside it, parents first.
inline void for_each_node(const clang::Stmt* node, const std::function<void(const clang::Stmt&)>& visit) {
    if (node != nullptr) {
        visit(*node);
        for (const clang::Stmt* child : node->children()) {
            for_each_node(child, visit);
        }
    }
}

inline bool any_node(const clang::Stmt* root, const std::function<bool(const clang::Stmt&)>& matches) {
    bool found = false;
    for_each_node(root, [&](const clang::Stmt& node) { found = found || matches(node); });
    return found;
}

/// The definition of the program's own function that a node calls, or null.
inline const clang::FunctionDecl* own_callee(const clang::Stmt& node) {
    const auto* call = dyn_cast<clang::CallExpr>(&node);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    return callee != nullptr ? callee->getDefinition() : nullptr;
}

/// The name of the built-in function that a node calls, or nothing.
inline llvm::StringRef builtin_name(const clang::Stmt& node) {
    const auto* call = dyn_cast<clang::CallExpr>(&node);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    return callee != nullptr && !callee->isDefined() ? callee->getName() : llvm::StringRef{};
}

inline bool is_barrier(const clang::Stmt& node) {
    return builtin_name(node) == "barrier" || builtin_name(node) == "work_group_barrier";
}

/// The operand of an implicit or written conversion of this kind, or null.
inline const clang::Expr* converted(const clang::Stmt& node, clang::CastKind kind) {
    const auto* conversion = dyn_cast<clang::CastExpr>(&node);
    return conversion != nullptr && conversion->getCastKind() == kind ? conversion->getSubExpr() : nullptr;
}

/// The lvalue that a node loads, or null. Clang marks no load under as_int() and its kin, nor under a
/// selection that repeats a lane.
inline const clang::Expr* loaded_lvalue(const clang::Stmt& node) {
    if (const auto* selection = dyn_cast<clang::ExtVectorElementExpr>(&node)) {
        const bool loads =
            !selection->isLValue() && (selection->isArrow() || selection->getBase()->isLValue());
        return loads ? selection : nullptr;
    }
    if (isa<clang::AsTypeExpr, clang::ConvertVectorExpr>(node)) {
        const auto* operand = cast<clang::Expr>(*node.child_begin());
        return operand->isLValue() ? operand : nullptr;
    }
    return converted(node, clang::CK_LValueToRValue);
}

/// The lvalue whose address a node takes, as an array does by itself, or null.
inline const clang::Expr* addressed_lvalue(const clang::Stmt& node) {
    const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
    const bool takes_address = unary != nullptr && unary->getOpcode() == clang::UO_AddrOf;
    return takes_address ? unary->getSubExpr() : converted(node, clang::CK_ArrayToPointerDecay);
}

/// The variable that an expression names, or null.
inline const clang::VarDecl* named_variable(const clang::Expr* expression) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParens());
    return name != nullptr ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
}

/// The variable that an lvalue is, or lies in with no pointer between, or null.
inline const clang::VarDecl* enclosing_variable(const clang::Expr* lvalue) {
    lvalue = lvalue->IgnoreParens();
    const clang::Expr* base = nullptr;
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(lvalue)) {
        base = subscript->getBase();
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(lvalue)) {
        base = unary->getOpcode() == clang::UO_Deref ? unary->getSubExpr() : nullptr;
    } else if (isa<clang::MemberExpr, clang::ExtVectorElementExpr>(lvalue)) {
        base = cast<clang::Expr>(*lvalue->child_begin());
    } else {
        return named_variable(lvalue);
    }
    if (base != nullptr && base->getType()->isPointerType()) {
        base = converted(*base->IgnoreParens(), clang::CK_ArrayToPointerDecay);
    }
    return base != nullptr ? enclosing_variable(base) : nullptr;
}

/// Visits the variables that a statement declares, or the parameters and all variables of a function.
template <typename Scope>
void for_each_variable(const Scope& scope, const std::function<void(const clang::VarDecl&)>& visit) {
    if constexpr (std::is_same_v<Scope, clang::FunctionDecl>) {
        llvm::for_each(scope.parameters(), [&](const clang::VarDecl* parameter) { visit(*parameter); });
    }
    for (const clang::Decl* declaration : scope.decls()) {
        if (isa<clang::VarDecl>(declaration) && !isa<clang::ParmVarDecl>(declaration)) {
            visit(*cast<clang::VarDecl>(declaration));
        }
    }
}

inline std::vector<unsigned> lanes_of(const clang::ExtVectorElementExpr& selection) {
    llvm::SmallVector<std::uint32_t> lanes;
    selection.getEncodedElementAccess(lanes);
    return {lanes.begin(), lanes.end()};
}

/// What an assignment, an increment or a decrement changes, or null.
inline const clang::Expr* changed_lvalue(const clang::Stmt& node) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(&node)) {
        return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
    }
    const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
    return unary != nullptr && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

/// The parts of a for, while or do loop. All are null for another statement.
struct Loop {
    const clang::Stmt* start = nullptr;
    const clang::Expr* condition = nullptr;
    const clang::Expr* step = nullptr;
    const clang::Stmt* body = nullptr;
};

inline Loop as_loop(const clang::Stmt& node) {
    if (const auto* loop = dyn_cast<clang::ForStmt>(&node)) {
        return {loop->getInit(), loop->getCond(), loop->getInc(), loop->getBody()};
    }
    if (const auto* loop = dyn_cast<clang::WhileStmt>(&node)) {
        return {.condition = loop->getCond(), .body = loop->getBody()};
    }
    if (const auto* loop = dyn_cast<clang::DoStmt>(&node)) {
        return {.condition = loop->getCond(), .body = loop->getBody()};
    }
    return {};
}

/// The operand that decides whether the other parts of a statement or an expression run, or null.
inline const clang::Expr* deciding_operand(const clang::Stmt& node) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(&node);
    if (isa<clang::IfStmt, clang::SwitchStmt, clang::AbstractConditionalOperator>(node) ||
        (binary != nullptr && binary->isLogicalOp())) {
        return cast<clang::Expr>(*node.child_begin());
    }
    return as_loop(node).condition;
}

} // namespace cleat::check::rewriter
