// Takes an lvalue apart into a pointer and a distance, so that no address is formed before it is checked.
#include "steps.hpp"

#include <fmt/ranges.h>

namespace cleat::check::rewriter {
namespace {

void limit_alignment(Place& place, std::uint64_t distance) {
    const std::uint64_t bits = distance | place.alignment;
    place.alignment = static_cast<std::uint32_t>(bits & (~bits + 1));
}

/// The name by which a message calls an array, or the array that it is a row of.
std::string name_of_array(const clang::Expr* array) {
    array = array->IgnoreParenCasts();
    if (const auto* member = dyn_cast<clang::MemberExpr>(array)) {
        return member->getMemberDecl()->getNameAsString();
    }
    if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(array)) {
        return name_of_array(subscript->getBase());
    }
    if (isa<clang::UnaryOperator, clang::BinaryOperator>(array)) {
        return name_of_array(cast<clang::Expr>(*array->child_begin()));
    }
    return named_variable(array) != nullptr ? named_variable(array)->getNameAsString() : "an array";
}

/// A site with the length that a subscript must stay below, if it is that of a row or of an array in a
/// struct. A last member with one element is the old way to write an array that goes on.
std::optional<twin::Site> inner_bound(const clang::ASTContext& ast, const clang::Expr* pointer) {
    const clang::Expr* array = converted(*pointer->IgnoreParens(), clang::CK_ArrayToPointerDecay);
    const clang::ConstantArrayType* type =
        array != nullptr ? ast.getAsConstantArrayType(array->getType()) : nullptr;
    if (type == nullptr) {
        return std::nullopt;
    }
    array = array->IgnoreParens();
    const std::uint64_t length = type->getSize().getZExtValue();
    const bool is_row = isa<clang::ArraySubscriptExpr, clang::UnaryOperator>(array);
    if (const auto* member = dyn_cast<clang::MemberExpr>(array)) {
        const auto* field = cast<clang::FieldDecl>(member->getMemberDecl());
        const bool is_last =
            field->getFieldIndex() + 1 == ast.getASTRecordLayout(field->getParent()).getFieldCount();
        if (field->getParent()->isUnion() || (is_last && length <= 1)) {
            return std::nullopt;
        }
    } else if (!is_row) {
        return std::nullopt;
    }
    return twin::Site{.size = length, .is_row = is_row, .name = name_of_array(array)};
}

std::string bounded_index(Rewrite& rewrite, const clang::ArraySubscriptExpr& subscript,
                          const twin::Site& bound) {
    return fmt::format("twin_inner_index(twin_item, {}, ({}), {})",
                       rewrite.add_site(subscript.getBeginLoc(), bound),
                       rewrite.source.text(subscript.getIdx()), bound.size);
}

class PlaceFinder {
public:
    PlaceFinder(Rewrite& rewrite, bool is_accessed) : rewrite_{rewrite}, is_accessed_{is_accessed} {}

    std::optional<Place> of(const clang::Expr* lvalue) {
        lvalue = lvalue->IgnoreParens();
        if (const clang::VarDecl* variable = named_variable(lvalue)) {
            return Place{.space = space_of(variable->getType()),
                         .alignment =
                             rewrite_.types.alignment(rewrite_.ast.getBaseElementType(variable->getType())),
                         .variable = variable};
        }
        if (const auto* member = dyn_cast<clang::MemberExpr>(lvalue)) {
            return of_member(*member);
        }
        if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(lvalue)) {
            return of_element(*subscript);
        }
        const auto* unary = dyn_cast<clang::UnaryOperator>(lvalue);
        if (unary != nullptr && unary->getOpcode() == clang::UO_Deref) {
            return behind(unary->getSubExpr());
        }
        return std::nullopt;
    }

private:
    Place behind(const clang::Expr* pointer) {
        const clang::Expr* array = converted(*pointer->IgnoreParens(), clang::CK_ArrayToPointerDecay);
        const std::optional<Place> place = array != nullptr ? of(array) : std::nullopt;
        return place ? *place : place_behind(rewrite_, pointer);
    }

    std::optional<Place> of_member(const clang::MemberExpr& member) {
        std::optional<Place> place = member.isArrow() ? behind(member.getBase()) : of(member.getBase());
        if (place) {
            const std::uint64_t offset = rewrite_.ast.getFieldOffset(member.getMemberDecl()) / 8;
            place->offset += static_cast<std::int64_t>(offset);
            limit_alignment(*place, offset);
        }
        return place;
    }

    std::optional<Place> of_element(const clang::ArraySubscriptExpr& subscript) {
        const clang::Expr* base = subscript.getBase();
        const bool is_lane = base->getType()->isVectorType();
        if (is_lane && isa<clang::ExtVectorElementExpr>(base->IgnoreParens())) {
            throw Unsupported{"it subscripts a selection of a vector's lanes"};
        }
        std::optional<Place> place = is_lane ? of(base) : behind(base);
        if (!place) {
            return place;
        }
        const std::uint64_t size = rewrite_.types.size(subscript.getType());
        limit_alignment(*place, size);
        const std::optional<twin::Site> bound = inner_bound(rewrite_.ast, base);
        const std::optional<std::int64_t> constant = rewrite_.constant(subscript.getIdx());
        if (constant && (!bound || static_cast<std::uint64_t>(*constant) < bound->size)) {
            place->offset += *constant * static_cast<std::int64_t>(size);
            return place;
        }
        std::string index;
        if (is_accessed_) {
            use_value(rewrite_, subscript.getIdx(), twin::Use::Kind::address);
            index = bound ? bounded_index(rewrite_, subscript, *bound)
                          : fmt::format("({})", rewrite_.source.text(subscript.getIdx()));
        }
        place->steps.push_back(fmt::format("(ptrdiff_t){} * {}", index, size));
        return place;
    }

    Rewrite& rewrite_;
    bool is_accessed_;
};

void note_order(Rewrite& rewrite, const clang::Stmt& node, const Shape& shape, const Effect& effect) {
    using Scope = Ordering::Wait::Scope;
    Ordering& ordering = rewrite.ordering;
    const bool is_local = shape.space == Space::local;
    if (effect.writes && (is_local || shape.space == Space::generic)) {
        ordering.local_writes.insert(&node);
    }
    if (effect.acquires) {
        note_wait(rewrite, node, is_local ? Scope::group : Scope::launch, "the atomic");
    } else if (shape.is_polled) {
        note_wait(rewrite, node, is_local ? Scope::local_flag : Scope::launch, "the volatile read");
    }
    ordering.mends_fences = ordering.mends_fences || effect.acquires || (shape.is_polled && !is_local);
    if (effect.is_atomic && (effect.write == Write::none || effect.write == Write::signals) &&
        shape.space != Space::global) {
        ordering.has_local_flags = true;
    }
}

} // namespace

std::optional<Place> place_of(Rewrite& rewrite, const clang::Expr* lvalue, bool is_accessed) {
    return PlaceFinder{rewrite, is_accessed}.of(lvalue);
}

void bound_atomic_index(Rewrite& rewrite, const clang::Stmt& node) {
    if (!rewrite.usage.leads_to_atomic(&node)) {
        return;
    }
    const auto& subscript = cast<clang::ArraySubscriptExpr>(node);
    if (const std::optional<twin::Site> bound = inner_bound(rewrite.ast, subscript.getBase())) {
        rewrite.source.replace(subscript.getIdx(), bounded_index(rewrite, subscript, *bound));
    }
}

Place place_behind(Rewrite& rewrite, const clang::Expr* pointer) {
    const clang::QualType target = pointer->getType()->getPointeeType();
    return {.space = space_of(target),
            .alignment = rewrite.types.alignment(target),
            .widest = target->isArrayType() ? 1 : rewrite.types.size(target),
            .base = pointer};
}

bool is_always_valid(Rewrite& rewrite, const Place& place, std::uint64_t size) {
    return place.variable != nullptr && !is_shared(place.space) && place.steps.empty() && place.offset >= 0 &&
           static_cast<std::uint64_t>(place.offset) + size <= rewrite.types.size(place.variable->getType());
}

std::string enter_access(Rewrite& rewrite, const clang::Stmt& node, const Place& place, const Shape& shape,
                         const Effect& effect) {
    use_value(rewrite, place.base, twin::Use::Kind::address);
    const Origin origin = place.variable != nullptr ? origin_of_variable(rewrite, *place.variable)
                                                    : origin_of(rewrite, place.base);
    const std::size_t use = rewrite.pointers.reach.add_use(
        {origin.nodes, place.space, effect.reads, effect.writes, effect.is_atomic, effect.copies,
         shape.granule(), std::max(place.widest, shape.has_spare_lane ? shape.size : 1)});
    rewrite.pointers.spaces.insert(place.space);
    if (!effect.writes && !effect.is_atomic && !shape.is_volatile) {
        rewrite.pointers.loads[&node] = use;
    }
    note_order(rewrite, node, shape, effect);

    const std::uint32_t site = rewrite.add_site(node.getBeginLoc(), {.reads = effect.reads,
                                                                     .writes = effect.writes,
                                                                     .is_atomic = effect.is_atomic,
                                                                     .size = shape.size,
                                                                     .alignment = shape.alignment,
                                                                     .name = builtin_name(node).str()});
    std::vector<std::string> steps = place.steps;
    steps.push_back(std::to_string(place.offset));
    const std::string pointer = place.variable != nullptr ? "&" + lvalue_of(rewrite, *place.variable)
                                                          : rewrite.source.text(place.base);
    return fmt::format("twin_item, {}, (__{} char*)({}), {}, {}", site, space_name(place.space), pointer,
                       fmt::join(steps, " + "), origin.text);
}

} // namespace cleat::check::rewriter
