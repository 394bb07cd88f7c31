// Mends the places where Clang's tree is not as the passes expect it.
#include "passes.hpp"

namespace cleat::check::rewriter {
namespace {

/// Clang drops the place of the name in a call of to_global() and its kin, so the call seems to begin at
/// its argument.
void restore_callees(const Source& source, const clang::Stmt* node) {
    if (node == nullptr) {
        return;
    }
    llvm::for_each(node->children(), [&](const clang::Stmt* child) { restore_callees(source, child); });
    const auto* call = dyn_cast<clang::CallExpr>(node);
    const auto* callee =
        call != nullptr ? dyn_cast<clang::DeclRefExpr>(call->getCallee()->IgnoreImpCasts()) : nullptr;
    if (callee != nullptr && callee->getLocation().isInvalid()) {
        const std::size_t argument = source.before(call->getBeginLoc());
        const std::size_t name = source.original().rfind(builtin_name(*call), argument - 1);
        const_cast<clang::DeclRefExpr*>(callee)->setLocation(source.location(name));
    }
}

/// `part` as a plain value, if it is a temporary or one of its members or lanes. Otherwise null.
clang::Expr* without_temporary(clang::Expr* part) {
    if (auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(part)) {
        return temporary->getSubExpr();
    }
    if (!part->isXValue() || !isa<clang::MemberExpr, clang::ExtVectorElementExpr, clang::ParenExpr>(part)) {
        return nullptr;
    }
    clang::Expr* whole = without_temporary(cast<clang::Expr>(*part->child_begin()));
    if (whole == nullptr) {
        return nullptr;
    }
    *part->child_begin() = whole;
    part->setValueKind(clang::VK_PRValue);
    return part;
}

/// Newer versions of Clang read f().member from a temporary, and wrap the whole expression for that. The
/// passes expect a plain value.
void unwrap_temporaries(clang::Stmt& node) {
    for (clang::Stmt*& child : node.children()) {
        if (auto* wrapper = dyn_cast_or_null<clang::ExprWithCleanups>(child)) {
            child = wrapper->getSubExpr();
        }
        auto* load = dyn_cast_or_null<clang::ImplicitCastExpr>(child);
        if (load != nullptr && load->getCastKind() == clang::CK_LValueToRValue) {
            clang::Expr* value = without_temporary(load->getSubExpr());
            child = value != nullptr ? value : child;
        }
        if (child != nullptr) {
            unwrap_temporaries(*child);
        }
    }
}

} // namespace

void repair_tree(Rewrite& rewrite, const Function& function) {
    unwrap_temporaries(*function.declaration->getBody());
    restore_callees(rewrite.source, function.body());
}

} // namespace cleat::check::rewriter
