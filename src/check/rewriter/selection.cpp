// Chooses the functions that a twin needs.
#include "passes.hpp"

namespace cleat::check::rewriter {
namespace {

std::vector<const clang::FunctionDecl*> function_definitions(const clang::ASTContext& ast) {
    std::vector<const clang::FunctionDecl*> definitions;
    for (const clang::Decl* declaration : ast.getTranslationUnitDecl()->decls()) {
        const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
        if (function != nullptr && function->doesThisDeclarationHaveABody()) {
            definitions.push_back(function);
        }
    }
    return definitions;
}

/// `reached` maps a function to whether its search is complete.
void find_reached(const clang::FunctionDecl* function, std::map<const clang::FunctionDecl*, bool>& reached) {
    if (const auto [entry, is_new] = reached.try_emplace(function, false); !is_new) {
        if (!entry->second) {
            throw Unsupported{fmt::format("'{}' is recursive", function->getNameAsString())};
        }
        return;
    }
    for_each_node(function->getBody(), [&](const clang::Stmt& node) {
        if (const clang::FunctionDecl* callee = own_callee(node)) {
            find_reached(callee, reached);
        }
    });
    reached[function] = true;
}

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

void select_functions(Rewrite& rewrite, const std::string& kernel, CompileErrors errors) {
    const std::vector<const clang::FunctionDecl*> definitions = function_definitions(rewrite.ast);
    std::map<const clang::FunctionDecl*, bool> reached;
    for (const clang::FunctionDecl* function : definitions) {
        if (function->getName() == kernel) {
            rewrite.program.kernel = function;
            find_reached(function, reached);
        }
    }
    for (const clang::FunctionDecl* function : definitions) {
        if (reached.contains(function)) {
            rewrite.program.functions.push_back(
                {.declaration = function, .result = rewrite.pointers.reach.add_holder()});
            continue;
        }
        const TextRange body = rewrite.source.range(function->getBody()->getSourceRange());
        std::erase_if(errors, [&](const CompileError& error) {
            return error.offset >= body.begin && error.offset < body.end;
        });
        rewrite.source.replace(body, ";");
    }
    if (!errors.empty()) {
        const clang::SourceLocation location = rewrite.source.location(errors.front().offset);
        throw Unsupported{fmt::format("Clang does not accept line {}: {}", rewrite.source.line(location).line,
                                      errors.front().message)};
    }
    if (rewrite.program.kernel == nullptr) {
        throw Unsupported{"it is not in the source as Clang reads it"};
    }
    for (const Function& function : rewrite.program.functions) {
        unwrap_temporaries(*function.declaration->getBody());
        restore_callees(rewrite.source, function.body());
    }
}

} // namespace cleat::check::rewriter
