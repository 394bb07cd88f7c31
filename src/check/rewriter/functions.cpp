// What every function gains: parameters, variables and an end.
#include "functions.hpp"

#include "passes.hpp"

#include <llvm/Support/Regex.h>

namespace cleat::check::rewriter {
namespace {

std::string hidden_parameters(const Rewrite& rewrite, const clang::FunctionDecl& function) {
    std::string parameters = "__private TwinItem* twin_item";
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (const auto holder = rewrite.pointers.holders.find(parameter);
            holder != rewrite.pointers.holders.end()) {
            parameters += ", TwinOrigin " + holder->second.text;
        }
    }
    parameters += function.getReturnType()->isPointerType() ? ", __private TwinOrigin* twin_returned" : "";
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (rewrite.values.keepers.contains(parameter)) {
            parameters += fmt::format(", uint twin_flaw_p{}", parameter->getFunctionScopeIndex());
        }
    }
    return parameters +
           (rewrite.values.flawed_results.contains(&function) ? ", __private uint* twin_result_flaw" : "");
}

/// A kernel that another one calls becomes a plain function, since a kernel cannot take private pointers.
/// And no function is `const` or `pure` any more, since it writes through its hidden parameters.
void drop_attributes(Rewrite& rewrite, const clang::FunctionDecl& declaration) {
    for (const clang::Attr* attribute : declaration.attrs()) {
        if (!attribute->isInherited() && !attribute->isImplicit() &&
            isa<KernelAttribute, clang::ReqdWorkGroupSizeAttr, clang::WorkGroupSizeHintAttr,
                clang::VecTypeHintAttr, clang::OpenCLIntelReqdSubGroupSizeAttr, clang::ConstAttr,
                clang::PureAttr>(attribute)) {
            rewrite.source.replace(rewrite.source.range(attribute->getRange()), "");
        }
    }
}

/// A function may have grown too large to be inlined. Then C's `inline` leaves nothing to call, and
/// `static` crashes PoCL 3.
void make_external(Rewrite& rewrite, const clang::FunctionDecl& declaration) {
    const std::string_view text = rewrite.source.original();
    const std::size_t name = rewrite.source.before(declaration.getLocation());
    const auto is_letter = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
    };
    for (std::size_t at = rewrite.source.before(declaration.getBeginLoc()); at < name; ++at) {
        const std::size_t begin = at;
        while (is_letter(text[at])) {
            ++at;
        }
        const std::string_view word = text.substr(begin, at - begin);
        if (word == "static" || word == "inline" || word == "__inline" || word == "__inline__") {
            rewrite.source.replace(TextRange{begin, at}, "");
        }
    }
}

/// A pragma about floating point must stay first in its block. One about a loop must stay before that.
void open_body(Rewrite& rewrite, const Function& function) {
    const std::string_view text = rewrite.source.original();
    TextRange opening = rewrite.source.range(function.body()->getBeginLoc());
    const llvm::Regex about_block{"^\n#pragma (OPENCL|STDC|float_control|clang fp) "};
    while (about_block.match(text.substr(opening.end, 32))) {
        opening.end = text.find('\n', opening.end + 1);
    }
    rewrite.source.replace(opening,
                           rewrite.source.text(opening) + "\n" + function.variables + function.dispatch);
}

/// What the marks of mark_collective() and guard_loops() mean in the next function.
std::string collective_macros(std::string_view call, std::string_view collective, std::string_view stays) {
    return fmt::format("#undef TWIN_CALL\n#undef TWIN_COLLECTIVE\n#undef TWIN_STAYS\n"
                       "#define TWIN_CALL(name, arguments) {}\n#define TWIN_COLLECTIVE(site, call, zero) "
                       "{}\n#define TWIN_STAYS {}\n",
                       call, collective, stays);
}

} // namespace

void add_parameters(Rewrite& rewrite, const clang::FunctionDecl& declaration, const std::string& parameters) {
    const clang::FunctionTypeLoc type = declaration.getFunctionTypeLoc();
    const TextRange list = rewrite.source.range(type.getParensRange());
    if (declaration.getNumParams() == 0) {
        rewrite.source.replace(list, "(" + parameters + ")");
    } else {
        rewrite.source.insert(list.end - 1, ", " + parameters);
    }
}

std::string copy_without_barriers(Rewrite& rewrite, const Function& function) {
    const clang::FunctionDecl& definition = *function.declaration;
    Edits& edits = rewrite.source;
    const Edits before = edits;
    open_body(rewrite, function);
    rewrite.source.replace(rewrite.source.range(definition.getLocation()),
                           definition.getNameAsString() + "_twin_alone");
    add_parameters(rewrite, definition, hidden_parameters(rewrite, definition));
    drop_attributes(rewrite, definition);
    make_external(rewrite, definition);
    const std::size_t start = rewrite.source.before(definition.getBeginLoc());
    std::string copy = rewrite.source.text({start, rewrite.source.after(definition.getEndLoc())});
    edits = before;
    return copy;
}

void redirect_returns(Rewrite& rewrite, Function& function, std::string_view jump, std::string_view exit) {
    for_each_node(function.body(), [&](const clang::Stmt& node) {
        const auto* statement = dyn_cast<clang::ReturnStmt>(&node);
        if (statement == nullptr) {
            return;
        }
        const clang::Expr* value = statement->getRetValue();
        const bool has_result = !function.declaration->getReturnType()->isVoidType();
        const std::string first = value == nullptr
                                      ? ""
                                      : fmt::format("{}({}); ", has_result ? "twin_result.value = " : "",
                                                    rewrite.source.text(value));
        rewrite.source.replace(statement, fmt::format("do {{ {}{} }} while (0)", first, jump));
    });
    function.epilogue = exit;
    if (!function.result_type.empty()) {
        function.variables +=
            fmt::format("    TWIN_ZEROED({}) twin_result = {{{{0}}}};\n", function.result_type);
        function.epilogue += "    return twin_result.value;\n";
    }
}

void finish_function(Rewrite& rewrite, const Function& function) {
    const clang::FunctionDecl& definition = *function.declaration;
    std::string ahead = "\n" + function.preamble;
    if (!function.alone_copy.empty()) {
        ahead += collective_macros("name##_twin_alone arguments", "(twin_stray(twin_item, site), zero)",
                                   "!twin_item->is_leaving");
        ahead += function.alone_copy + "\n";
    }
    ahead +=
        collective_macros(function.calls_alone ? "(twin_alone ? name##_twin_alone arguments : name arguments)"
                                               : "name arguments",
                          "call", "true");
    ahead += &definition == rewrite.program.kernel ? "TWIN_KERNEL_HINT " : "";
    rewrite.source.insert(rewrite.source.ahead_of(definition), ahead);
    open_body(rewrite, function);
    rewrite.source.insert(rewrite.source.before(definition.getEndLoc()), function.epilogue);
    for (const clang::FunctionDecl* declaration : definition.redecls()) {
        if (&definition != rewrite.program.kernel) {
            add_parameters(rewrite, *declaration, hidden_parameters(rewrite, definition));
            drop_attributes(rewrite, *declaration);
            make_external(rewrite, *declaration);
        }
    }
}

} // namespace cleat::check::rewriter
