// The objects that a kernel makes itself: variables, literals and temporaries.
#include "check/twin/layout.h"
#include "steps.hpp"

namespace cleat::check::rewriter {
namespace {

std::pair<std::size_t, Reach::Node> add_object(Rewrite& rewrite, std::string name, clang::QualType type,
                                               clang::SourceLocation location) {
    const std::size_t index = rewrite.twin.objects.size();
    if (index >= twin_lost_object) {
        throw Unsupported{"it has too many arrays"};
    }
    rewrite.twin.objects.push_back({.name = std::move(name),
                                    .space = space_of(type),
                                    .size = rewrite.types.size(type),
                                    .element_size = rewrite.types.size(rewrite.ast.getBaseElementType(type)),
                                    .declared = rewrite.source.line(location)});
    return {index, rewrite.pointers.reach.add_object(index)};
}

/// A literal or a temporary has no name by which to take its address again, so a variable keeps that.
void track_nameless(Rewrite& rewrite, const clang::Expr& address, const clang::Expr& lvalue) {
    const auto* literal = dyn_cast<clang::StringLiteral>(lvalue.IgnoreParens());
    const auto [index, node] = add_object(rewrite, literal != nullptr ? "<string literal>" : "<temporary>",
                                          lvalue.getType(), lvalue.getBeginLoc());
    const twin::Object& object = rewrite.twin.objects[index];
    const std::string type = rewrite.types.name(address.getType());
    const std::string pointer = rewrite.add_variable(type, "pointer");
    const std::string origin =
        fmt::format("twin_origin((size_t){}, {}, {}, 0, 0)", pointer, object.size, index);
    rewrite.pointers.origins[&address] = {origin, {node}};
    // Clang gives a compound literal no address space, and casts its address only to an integer.
    rewrite.source.replace(&address,
                           fmt::format("({0} = ({1})(size_t)({2}), TWIN_KEEP_{3}({4}), {0})", pointer, type,
                                       rewrite.source.text(&address), space_name(object.space), origin));
}

} // namespace

Origin origin_of_variable(Rewrite& rewrite, const clang::VarDecl& variable) {
    const clang::VarDecl* definition =
        variable.getDefinition() != nullptr ? variable.getDefinition() : &variable;
    if (!rewrite.pointers.objects.contains(definition)) {
        rewrite.pointers.objects[definition] =
            add_object(rewrite, variable.getNameAsString(), definition->getType(), definition->getLocation());
    }
    const auto [index, node] = rewrite.pointers.objects[definition];
    const twin::Object& object = rewrite.twin.objects[index];
    const std::string shadow = is_shared(object.space) ? fmt::format("TWIN_SHADOW_{}", index) : "0, 0";
    std::string text = fmt::format("twin_origin((size_t)&{}, {}, {}, {})", lvalue_of(rewrite, variable),
                                   object.size, index, shadow);
    if (const auto keeper = rewrite.values.keepers.find(definition);
        keeper != rewrite.values.keepers.end() && keeper->second.has_marks()) {
        text =
            fmt::format("twin_with_marks({}, {}, {})", text, keeper->second.marks_exist, keeper->second.name);
    }
    return {text, {node}};
}

void track_address(Rewrite& rewrite, const clang::Expr& address, const clang::Expr& lvalue) {
    if (rewrite.usage.is_printed(lvalue.IgnoreParens())) {
        return;
    }
    const std::optional<Place> place = place_of(rewrite, &lvalue, false);
    if (!place) {
        track_nameless(rewrite, address, lvalue);
    } else if (place->variable != nullptr && place->space != Space::local &&
               !rewrite.usage.is_dereferenced(&address)) {
        // The pointer may get where its origin is lost, and be looked up.
        rewrite.source.replace(&address, fmt::format("(TWIN_KEEP_{}({}), {})", space_name(place->space),
                                                     origin_of_variable(rewrite, *place->variable).text,
                                                     rewrite.source.text(&address)));
    }
}

} // namespace cleat::check::rewriter
