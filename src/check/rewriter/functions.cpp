// The walk through a function's body, and what every function gains: parameters and variables.
#include "rewrite.hpp"

namespace cleat::check::rewriter {
namespace {

/// Whether the value of `child` goes unused, given that of its parent.
bool discards(const clang::Stmt& parent, const clang::Stmt* child, bool is_parent_discarded) {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(&parent)) {
        return binary->isCommaOp() && (child == binary->getLHS() || is_parent_discarded);
    }
    if (isa<clang::Expr>(parent)) {
        return (isa<clang::ParenExpr>(parent) && is_parent_discarded) ||
               converted(parent, clang::CK_ToVoid) != nullptr;
    }
    if (const auto* branch = dyn_cast<clang::IfStmt>(&parent)) {
        return child != branch->getCond();
    }
    if (const auto* body = dyn_cast<clang::CompoundStmt>(&parent)) {
        return is_parent_discarded ||
               child != body->body_back(); // the last may be a statement expression's value
    }
    if (const auto* selection = dyn_cast<clang::SwitchStmt>(&parent)) {
        return child != selection->getCond();
    }
    return child != as_loop(parent).condition &&
           !isa<clang::ReturnStmt, clang::DeclStmt, clang::AsmStmt>(parent);
}

/// The pointer that a subscript, a * or a -> goes through, or null.
const clang::Expr* followed_pointer(const clang::Stmt& node) {
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(&node)) {
        return subscript->getBase()->IgnoreParens();
    }
    const auto* unary = dyn_cast<clang::UnaryOperator>(&node);
    const bool follows =
        isa<clang::MemberExpr>(node) || (unary != nullptr && unary->getOpcode() == clang::UO_Deref);
    return follows ? cast<clang::Expr>(*node.child_begin())->IgnoreParens() : nullptr;
}

void note_printed(Rewrite& rewrite, const clang::Expr* argument) {
    rewrite.printed.insert(argument->IgnoreParenCasts());
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(argument->IgnoreParenCasts())) {
        note_printed(rewrite, choice->getTrueExpr());
        note_printed(rewrite, choice->getFalseExpr());
    }
}

void refuse_unknown(const clang::Stmt& node) {
    if (isa<clang::BlockExpr>(node)) {
        throw Unsupported{"it uses blocks"};
    }
    if (isa<clang::AtomicExpr>(node)) {
        throw Unsupported{"it uses Clang's own atomic functions"};
    }
    const auto* name = dyn_cast<clang::DeclRefExpr>(&node);
    const clang::VarDecl* variable = name != nullptr ? named_variable(name) : nullptr;
    if (variable != nullptr && space_of(variable->getType()) == Space::global) {
        throw Unsupported{
            fmt::format("it uses the program-scope variable '{}'", variable->getNameAsString())};
    }
}

/// Returns false for variables whose initializers must stay constant.
bool enter_declarations(Rewrite& rewrite, const clang::DeclStmt& statement) {
    for (const clang::Decl* declaration : statement.decls()) {
        const auto* variable = dyn_cast<clang::VarDecl>(declaration);
        const Space space = variable != nullptr ? space_of(variable->getType()) : Space::private_memory;
        if (space == Space::constant) {
            return false;
        }
        if (space == Space::local && rewrite.current->declaration != rewrite.kernel) {
            throw Unsupported{fmt::format("it calls '{}', a kernel with local variables",
                                          rewrite.current->declaration->getNameAsString())};
        }
        if (space == Space::local) { // another work-item may hand this one a pointer to it
            rewrite.source.insert(
                rewrite.source.after(statement.getEndLoc()),
                fmt::format(" TWIN_KEEP_local({});", origin_of_variable(rewrite, *variable).text));
        }
    }
    return true;
}

void rewrite_node(Rewrite& rewrite, const clang::Stmt* node, std::set<const clang::Stmt*>& seen) {
    if (node == nullptr || isa<clang::ConstantExpr>(node) || !seen.insert(node).second) {
        return;
    }
    const auto* declarations = dyn_cast<clang::DeclStmt>(node);
    if (declarations != nullptr && !enter_declarations(rewrite, *declarations)) {
        return;
    }
    refuse_unknown(*node);
    for (const clang::Stmt* child : node->children()) {
        rewrite_node(rewrite, child, seen);
    }
    track_origins(rewrite, *node);
    check_access(rewrite, *node);
    check_unset_read(rewrite, *node);
    if (!builtin_name(*node).empty()) {
        check_builtin(rewrite, cast<clang::CallExpr>(*node));
    } else if (const auto* assembly = dyn_cast<clang::GCCAsmStmt>(node)) {
        check_assembly(rewrite, *assembly);
    }
    if (rewrite.selection.barriers) {
        mark_collective(rewrite, *node);
    }
}

std::string hidden_parameters(const Rewrite& rewrite, const clang::FunctionDecl& function) {
    std::string parameters = "__private TwinItem* twin_item";
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (const auto holder = rewrite.holders.find(parameter); holder != rewrite.holders.end()) {
            parameters += ", TwinOrigin " + holder->second.text;
        }
    }
    return parameters +
           (function.getReturnType()->isPointerType() ? ", __private TwinOrigin* twin_returned" : "");
}

/// A kernel that another one calls becomes a plain function, since a kernel cannot take private pointers.
void demote_kernel(Rewrite& rewrite, const clang::FunctionDecl& declaration) {
    for (const clang::Attr* attribute : declaration.attrs()) {
        if (!attribute->isInherited() &&
            isa<KernelAttribute, clang::ReqdWorkGroupSizeAttr, clang::WorkGroupSizeHintAttr,
                clang::VecTypeHintAttr, clang::OpenCLIntelReqdSubGroupSizeAttr>(attribute)) {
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

void open_body(Rewrite& rewrite, const Function& function) {
    rewrite.source.replace(rewrite.source.range(function.declaration->getBody()->getBeginLoc()),
                           "{\n" + function.variables + function.dispatch);
}

/// What the marks of mark_collective() and guard_loops() mean in the next function.
std::string collective_macros(std::string_view call, std::string_view collective, std::string_view stays) {
    return fmt::format("#undef TWIN_CALL\n#undef TWIN_COLLECTIVE\n#undef TWIN_STAYS\n"
                       "#define TWIN_CALL(name, arguments) {}\n#define TWIN_COLLECTIVE(site, call, zero) "
                       "{}\n#define TWIN_STAYS {}\n",
                       call, collective, stays);
}

} // namespace

void rewrite_body(Rewrite& rewrite) {
    const clang::Stmt* body = rewrite.current->declaration->getBody();
    rewrite.discarded.insert(body);
    for_each_node(body, [&](const clang::Stmt& parent) {
        rewrite.dereferenced.insert(followed_pointer(parent));
        if (builtin_name(parent) == "printf") {
            for (const clang::Expr* argument : cast<clang::CallExpr>(parent).arguments()) {
                note_printed(rewrite, argument);
            }
        }
        for (const clang::Stmt* child : parent.children()) {
            if (child != nullptr && discards(parent, child, rewrite.discarded.contains(&parent))) {
                rewrite.discarded.insert(child);
            }
        }
    });
    if (rewrite.selection.uninitialized) {
        find_copies(rewrite, *body);
        find_unset_reads(rewrite);
    }
    std::set<const clang::Stmt*> seen; // an initializer can stand for a range of elements
    rewrite_node(rewrite, body, seen);
}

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
    demote_kernel(rewrite, definition);
    make_external(rewrite, definition);
    const std::size_t start = rewrite.source.before(definition.getBeginLoc());
    std::string copy = rewrite.source.text({start, rewrite.source.after(definition.getEndLoc())});
    edits = before;
    return copy;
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
    rewrite.source.insert(rewrite.source.ahead_of(definition), ahead);
    open_body(rewrite, function);
    rewrite.source.insert(rewrite.source.before(definition.getEndLoc()), function.epilogue);
    for (const clang::FunctionDecl* declaration : definition.redecls()) {
        if (&definition != rewrite.kernel) {
            add_parameters(rewrite, *declaration, hidden_parameters(rewrite, definition));
            demote_kernel(rewrite, *declaration);
            make_external(rewrite, *declaration);
        }
    }
}

} // namespace cleat::check::rewriter
