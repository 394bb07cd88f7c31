// Variables at program scope. Each twin is a program of its own, so they move to a buffer that all share.
#include "passes.hpp"
#include "steps.hpp"

namespace cleat::check::rewriter {
namespace {

bool is_program_variable(const clang::VarDecl* variable) {
    return variable != nullptr && variable->isFileVarDecl() && space_of(variable->getType()) == Space::global;
}

bool uses_program_variable(const clang::FunctionDecl* function, std::set<const clang::FunctionDecl*>& seen) {
    return seen.insert(function).second && any_node(function->getBody(), [&](const clang::Stmt& node) {
               const auto* name = dyn_cast<clang::DeclRefExpr>(&node);
               const clang::FunctionDecl* callee = own_callee(node);
               return (name != nullptr && is_program_variable(named_variable(name))) ||
                      (callee != nullptr && uses_program_variable(callee, seen));
           });
}

bool holds_pointer(const clang::ASTContext& ast, clang::QualType type) {
    const clang::QualType element = ast.getBaseElementType(type);
    const clang::RecordDecl* record = element->getAsRecordDecl();
    return element->isPointerType() ||
           (record != nullptr && llvm::any_of(record->fields(), [&](const clang::FieldDecl* field) {
                return holds_pointer(ast, field->getType());
            }));
}

} // namespace

void place_program_variables(Rewrite& rewrite) {
    if (std::set<const clang::FunctionDecl*> seen; !uses_program_variable(rewrite.program.kernel, seen)) {
        return;
    }
    twin::ProgramVariables& shared = rewrite.twin.variables;
    std::string copies;
    for (const clang::Decl* declaration : rewrite.ast.getTranslationUnitDecl()->decls()) {
        const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
        const auto* variable = dyn_cast<clang::VarDecl>(declaration);
        if (std::set<const clang::FunctionDecl*> seen;
            function != nullptr && function->hasAttr<KernelAttribute>() &&
            function->doesThisDeclarationHaveABody() && uses_program_variable(function, seen)) {
            shared.users.push_back(function->getNameAsString());
        }
        if (!is_program_variable(variable) ||
            (variable != variable->getDefinition() && variable != variable->getActingDefinition())) {
            continue;
        }
        const std::string name = variable->getNameAsString();
        if (holds_pointer(rewrite.ast, variable->getType())) {
            throw Unsupported{fmt::format("the program-scope variable '{}' holds a pointer", name)};
        }
        const std::uint64_t offset = llvm::alignTo(
            shared.bytes, static_cast<std::uint64_t>(rewrite.ast.getDeclAlign(variable).getQuantity()));
        shared.bytes = offset + rewrite.types.size(variable->getType());
        rewrite.pointers.moved[variable->getCanonicalDecl()] =
            fmt::format("(*(__typeof__(&{}))(twin_item->variables + {}))", name, offset);
        copies += fmt::format("    for (size_t twin_byte = 0; twin_byte < sizeof({0}); twin_byte++)\n"
                              "        twin_to[{1} + twin_byte] = ((__global char*)&{0})[twin_byte];\n",
                              name, offset);
    }
    rewrite.source.insert(
        rewrite.source.original().size() - 1,
        fmt::format("\n__kernel void {}(__global char* twin_to) {{\n{}}}", twin::initializer_name, copies));
}

std::string lvalue_of(const Rewrite& rewrite, const clang::VarDecl& variable) {
    if (space_of(variable.getType()) != Space::global) {
        return variable.getNameAsString();
    }
    const auto moved = rewrite.pointers.moved.find(variable.getCanonicalDecl());
    if (moved == rewrite.pointers.moved.end()) {
        throw Unsupported{fmt::format("it uses the static variable '{}'", variable.getNameAsString())};
    }
    return moved->second;
}

} // namespace cleat::check::rewriter
