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
}

} // namespace cleat::check::rewriter
