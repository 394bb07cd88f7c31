// From an expanded program to the twin of one of its kernels.
#include "rewrite.hpp"

#include "check/twin/layout.h"
#include "compiler.hpp"
#include "uniformity.hpp"

#include <llvm/ADT/StringExtras.h>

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

/// Drops the bodies that the kernel does not reach, with whatever Clang did not understand in them.
void select_functions(Rewrite& rewrite, const std::string& kernel, CompileErrors errors) {
    const std::vector<const clang::FunctionDecl*> definitions = function_definitions(rewrite.ast);
    std::map<const clang::FunctionDecl*, bool> reached;
    for (const clang::FunctionDecl* function : definitions) {
        if (function->getName() == kernel) {
            rewrite.kernel = function;
            find_reached(function, reached);
        }
    }
    for (const clang::FunctionDecl* function : definitions) {
        if (reached.contains(function)) {
            rewrite.functions.push_back({.declaration = function, .result = rewrite.reach.add_holder()});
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
    if (rewrite.kernel == nullptr) {
        throw Unsupported{"it is not in the source as Clang reads it"};
    }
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

void rewrite_program(Rewrite& rewrite) {
    for (Function& function : rewrite.functions) {
        rewrite.current = &function;
        restore_callees(rewrite.source, function.declaration->getBody());
        declare_holders(rewrite);
    }
    enter_parameters(rewrite);
    for (Function& function : rewrite.functions) {
        rewrite.current = &function;
        rewrite_body(rewrite);
        const clang::QualType result = function.declaration->getReturnType();
        if (!result->isVoidType() && reaches_collective(function.declaration->getBody())) {
            function.result_type = rewrite.types.name(result);
        }
        function.preamble = rewrite.preamble.take();
    }
    rewrite.reach.solve(rewrite.twin.objects);
    const bool starts_quiet = find_quiet_intervals(rewrite);
    guard_loops(rewrite);
    if (rewrite.selection.barriers) {
        check_barriers(rewrite);
    }
    finish_kernel(rewrite, rewrite.function_of(rewrite.kernel), starts_quiet);
    for (const Function& function : rewrite.functions) {
        finish_function(rewrite, function);
    }
}

/// The host takes the message as a sign to ask the device about these macros.
std::string assumptions(const twin::Expansion& expansion) {
    std::string text;
    for (const std::string& name : expansion.assumed_unset) {
        text += fmt::format("#ifdef {0}\n#error the device defines {0}\n#endif\n", name);
    }
    return text;
}

/// Lets the host choose whether loops are unrolled as the program asks.
std::string with_optional_unrolling(llvm::StringRef source) {
    std::string text;
    for (const llvm::StringRef line : llvm::split(source, '\n')) {
        text += starts_with(line, "#pragma unroll")
                    ? fmt::format("#if TWIN_UNROLLS\n{}\n#endif\n", line.str())
                    : line.str() + "\n";
    }
    return text;
}

} // namespace

std::string Rewrite::add_variable(std::string_view type, std::string_view kind, std::string_view value) {
    std::string name = fmt::format("twin_{}_v{}", kind, variable_count++);
    current->variables += fmt::format("    {} {}{}{};\n", type, name, value.empty() ? "" : " = ", value);
    return name;
}

std::uint32_t Rewrite::add_site(clang::SourceLocation location, twin::Site site) {
    if (twin.sites.size() + 1 >= twin_at_call) {
        throw Unsupported{"it has too many memory accesses"};
    }
    site.place = source.line(location);
    site.column = source.column(location);
    twin.sites.push_back(std::move(site));
    return static_cast<std::uint32_t>(twin.sites.size() - 1);
}

std::optional<std::int64_t> Rewrite::constant(const clang::Expr* expression) const {
    clang::Expr::EvalResult result;
    if (!expression->EvaluateAsInt(result, ast) || expression->HasSideEffects(ast)) {
        return std::nullopt;
    }
    return result.Val.getInt().extOrTrunc(64).getSExtValue();
}

Function& Rewrite::function_of(const clang::FunctionDecl* definition) {
    return *llvm::find_if(functions,
                          [&](const Function& function) { return function.declaration == definition; });
}

twin::Twin make_twin(const twin::Request& request) {
    const twin::Expansion expansion = link(request.expansions);
    twin::Twin result;
    with_syntax_tree(expansion, request.dialect, [&](clang::ASTContext& ast, const CompileErrors& errors) {
        Rewrite rewrite{ast, expansion, request.selection};
        select_functions(rewrite, request.kernel, errors);
        rewrite_program(rewrite);
        rewrite.twin.source = assumptions(expansion) + make_prelude(rewrite, request.dialect) +
                              with_optional_unrolling(rewrite.source.result());
        result = std::move(rewrite.twin);
    });
    return result;
}

} // namespace cleat::check::rewriter
