// Takes an lvalue apart into a pointer and a distance, so that no address is formed before it is checked.
#include "rewrite.hpp"

#include <fmt/ranges.h>

namespace cleat::check::rewriter {
namespace {

void limit_alignment(Place& place, std::uint64_t distance) {
    const std::uint64_t bits = distance | place.alignment;
    place.alignment = static_cast<std::uint32_t>(bits & (~bits + 1));
}

/// The array member that a subscript must stay within. A last member may be meant to go on.
const clang::FieldDecl* bounded_member(const clang::ASTContext& ast, const clang::Expr* array) {
    const auto* member =
        dyn_cast_or_null<clang::MemberExpr>(array != nullptr ? array->IgnoreParens() : nullptr);
    const auto* field = member != nullptr ? dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
    if (field == nullptr || field->getParent()->isUnion() ||
        ast.getAsConstantArrayType(field->getType()) == nullptr) {
        return nullptr;
    }
    const bool is_last =
        field->getFieldIndex() + 1 == ast.getASTRecordLayout(field->getParent()).getFieldCount();
    return is_last ? nullptr : field;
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
        const clang::FieldDecl* member =
            bounded_member(rewrite_.ast, converted(*base->IgnoreParens(), clang::CK_ArrayToPointerDecay));
        const std::uint64_t length =
            member != nullptr ? rewrite_.types.size(member->getType()) / size : UINT64_MAX;
        const std::optional<std::int64_t> constant = rewrite_.constant(subscript.getIdx());
        if (constant && (member == nullptr || static_cast<std::uint64_t>(*constant) < length)) {
            place->offset += *constant * static_cast<std::int64_t>(size);
            return place;
        }
        std::string index = is_accessed_ ? fmt::format("({})", rewrite_.source.text(subscript.getIdx())) : "";
        if (member != nullptr && is_accessed_) {
            const std::uint32_t site = rewrite_.add_site(subscript.getBeginLoc(),
                                                         {.size = length, .name = member->getNameAsString()});
            index = fmt::format("twin_member_index(twin_item, {}, {}, {})", site, index, length);
        }
        place->steps.push_back(fmt::format("(ptrdiff_t){} * {}", index, size));
        return place;
    }

    Rewrite& rewrite_;
    bool is_accessed_;
};

} // namespace

std::optional<Place> place_of(Rewrite& rewrite, const clang::Expr* lvalue, bool is_accessed) {
    return PlaceFinder{rewrite, is_accessed}.of(lvalue);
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
                         const Effect& effect, bool copies) {
    const Origin origin = place.variable != nullptr ? origin_of_variable(rewrite, *place.variable)
                                                    : origin_of(rewrite, place.base);
    const std::size_t use = rewrite.reach.add_use(
        {origin.nodes, place.space, effect.reads, effect.writes, effect.is_atomic, copies, shape.granule(),
         std::max(place.widest, shape.value_type.ends_with('3') ? shape.size : 1)});
    rewrite.spaces.insert(place.space);
    if (!effect.writes && !effect.is_atomic && !shape.is_volatile) {
        rewrite.loads[&node] = use;
    }
    if (effect.writes && (place.space == Space::local || place.space == Space::generic)) {
        rewrite.local_writes.insert(&node);
    }
    const bool polls =
        shape.is_volatile && !effect.writes && is_shared(place.space) && place.space != Space::local;
    if (effect.acquires || polls) {
        rewrite.syncs_items = true;
        rewrite.syncs_groups = rewrite.syncs_groups || place.space != Space::local;
    }
    if (effect.is_atomic && effect.kind.empty() && place.space != Space::global) {
        rewrite.has_local_flags = true;
    }

    const std::uint32_t site = rewrite.add_site(node.getBeginLoc(), {.reads = effect.reads,
                                                                     .writes = effect.writes,
                                                                     .is_atomic = effect.is_atomic,
                                                                     .size = shape.size,
                                                                     .alignment = shape.alignment,
                                                                     .name = builtin_name(node).str()});
    std::vector<std::string> steps = place.steps;
    steps.push_back(std::to_string(place.offset));
    const std::string pointer =
        place.variable != nullptr ? "&" + place.variable->getNameAsString() : rewrite.source.text(place.base);
    return fmt::format("twin_item, {}, (__{} char*)({}), {}, {}", site, space_name(place.space), pointer,
                       fmt::join(steps, " + "), origin.text);
}

} // namespace cleat::check::rewriter
