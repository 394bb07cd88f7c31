// Loads, assignments and increments.
#include "rewrite.hpp"

namespace cleat::check::rewriter {
namespace {

/// An lvalue that needs a check. `whole` is the part of it without a selection of lanes.
struct Target {
    const clang::Expr* whole = nullptr;
    Place place;
    Shape shape;
    bool through_arrow = false; ///< as in `pointer->x`, where `whole` is the pointer
};

std::optional<Target> target_of(Rewrite& rewrite, const clang::Expr* lvalue) {
    const clang::Expr* whole = lvalue->IgnoreParens();
    std::vector<unsigned> lanes;
    bool through_arrow = false;
    while (const auto* selection = through_arrow ? nullptr : dyn_cast<clang::ExtVectorElementExpr>(whole)) {
        llvm::SmallVector<std::uint32_t> chosen;
        selection->getEncodedElementAccess(chosen);
        for (unsigned& lane : lanes) {
            lane = lane < chosen.size() ? chosen[lane] : UINT_MAX;
        }
        if (lanes.empty()) {
            lanes.assign(chosen.begin(), chosen.end());
        }
        through_arrow = selection->isArrow();
        whole = selection->getBase()->IgnoreParens();
    }
    const clang::QualType type = through_arrow ? whole->getType()->getPointeeType() : whole->getType();
    if (type->isOpenCLSpecificType()) {
        return std::nullopt;
    }
    const std::optional<Place> place =
        through_arrow ? place_behind(rewrite, whole) : place_of(rewrite, whole, true);
    if (!place || is_always_valid(rewrite, *place, rewrite.types.size(type))) {
        return std::nullopt;
    }
    Target target{whole, *place, rewrite.types.shape(type, place->space, place->alignment), through_arrow};
    if (!lanes.empty()) {
        rewrite.types.select_lanes(target.shape, type, lanes);
    }
    return target;
}

/// Calls `visit` with each load whose bytes become `value` unchanged.
void for_each_copied(const clang::Expr* value, const std::function<void(const clang::Expr&)>& visit) {
    value = value->IgnoreParens();
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(value)) {
        if (!choice->getCond()->getType()->isVectorType()) {
            for_each_copied(choice->getTrueExpr(), visit);
            for_each_copied(choice->getFalseExpr(), visit);
        }
    } else if (const clang::Expr* operand = converted(*value, clang::CK_NoOp)) {
        for_each_copied(operand, visit);
    } else if (converted(*value, clang::CK_LValueToRValue) != nullptr ||
               starts_with(builtin_name(*value), "vload")) {
        visit(*value);
    }
}

const clang::VarDecl* loaded_variable(const clang::Stmt& load) {
    const clang::Expr* lvalue = converted(load, clang::CK_LValueToRValue);
    return lvalue != nullptr ? named_variable(lvalue) : nullptr;
}

/// The value that a statement stores unchanged in memory that has marks, or null.
const clang::Expr* shared_copy(const Rewrite& rewrite, const clang::Stmt& node) {
    if (starts_with(builtin_name(node), "vstore") && !builtin_name(node).contains("half")) {
        const auto& call = cast<clang::CallExpr>(node);
        return is_shared(space_of(call.getArg(2)->getType()->getPointeeType())) ? call.getArg(0) : nullptr;
    }
    const auto* assignment = dyn_cast<clang::BinaryOperator>(&node);
    if (assignment == nullptr || assignment->getOpcode() != clang::BO_Assign ||
        !rewrite.discarded.contains(&node)) {
        return nullptr;
    }
    const clang::Expr* target = assignment->getLHS()->IgnoreParens();
    while (const auto* selection = dyn_cast<clang::ExtVectorElementExpr>(target)) {
        target = selection->getBase()->IgnoreParens();
    }
    return is_shared(space_of(target->getType())) ? assignment->getRHS() : nullptr;
}

/// Calls `visit` with each variable that a statement sets, and its new value.
void for_each_set(const Rewrite& rewrite, const clang::Stmt& node,
                  const std::function<void(const clang::VarDecl*, const clang::Expr*)>& visit) {
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(&node)) {
        for (const clang::Decl* declaration : declarations->decls()) {
            const auto* variable = dyn_cast<clang::VarDecl>(declaration);
            if (variable != nullptr && variable->hasInit()) {
                visit(variable, variable->getInit());
            }
        }
    }
    const auto* assignment = dyn_cast<clang::BinaryOperator>(&node);
    if (assignment != nullptr && assignment->getOpcode() == clang::BO_Assign &&
        rewrite.discarded.contains(&node)) {
        visit(named_variable(assignment->getLHS()), assignment->getRHS());
    }
}

/// A courier is a variable that is only ever set, and copied to memory.
void find_couriers(Rewrite& rewrite, const clang::Stmt& body) {
    std::map<const clang::VarDecl*, int> other_uses;
    std::vector<const clang::VarDecl*> copied;
    for_each_node(&body, [&](const clang::Stmt& node) {
        if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node)) {
            ++other_uses[named_variable(name)];
        } else if (const clang::Expr* value = shared_copy(rewrite, node)) {
            for_each_copied(value, [&](const clang::Expr& load) {
                copied.push_back(loaded_variable(load));
                --other_uses[copied.back()];
            });
        } else if (isa<clang::Expr>(node)) {
            for_each_set(rewrite, node,
                         [&](const clang::VarDecl* variable, const clang::Expr*) { --other_uses[variable]; });
        }
    });
    for (const clang::VarDecl* variable : copied) {
        if (variable != nullptr && other_uses[variable] == 0 && !rewrite.couriers.contains(variable) &&
            space_of(variable->getType()) == Space::private_memory && !variable->getType()->isPointerType()) {
            rewrite.couriers[variable] = rewrite.add_variable("uint", "mark", "twin_written");
        }
    }
}

void check_load(Rewrite& rewrite, const clang::Expr& load, const clang::Expr* lvalue) {
    const auto carrier = rewrite.carriers.find(&load);
    const auto courier = rewrite.couriers.find(named_variable(lvalue));
    if (carrier != rewrite.carriers.end() && courier != rewrite.couriers.end()) {
        rewrite.source.replace(lvalue, fmt::format("({} = {}, {})", carrier->second, courier->second,
                                                   rewrite.source.text(lvalue)));
        return;
    }
    const std::optional<Target> target = target_of(rewrite, lvalue);
    if (!target) {
        return;
    }
    std::string value = checked_load(rewrite, load, target->place, target->shape);
    if (target->through_arrow) {
        value =
            fmt::format("({0} = {1}, &{0})", rewrite.add_variable(target->shape.value_type, "value"), value);
    }
    rewrite.source.replace(target->whole, value);
}

void check_change(Rewrite& rewrite, const clang::Expr& change, const clang::Expr* lvalue) {
    const std::optional<Target> target = target_of(rewrite, lvalue);
    if (!target) {
        return;
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(&change);
    const bool reads = binary == nullptr || binary->isCompoundAssignmentOp();
    // The operator stays where it is, so the compiler fuses and converts exactly as in the original.
    rewrite.source.replace(
        &change,
        checked_store(rewrite, change, target->place, target->shape, reads, [&](const std::string& stand_in) {
            rewrite.source.replace(target->whole, target->through_arrow ? "(&" + stand_in + ")" : stand_in);
            return rewrite.source.text(&change);
        }));
}

} // namespace

void find_copies(Rewrite& rewrite, const clang::Stmt& body) {
    find_couriers(rewrite, body);
    const auto carry = [&](const clang::Expr* value, const std::string& mark) {
        for_each_copied(value, [&](const clang::Expr& load) { rewrite.carriers[&load] = mark; });
    };
    for_each_node(&body, [&](const clang::Stmt& node) {
        if (const clang::Expr* value = shared_copy(rewrite, node)) {
            bool has_source = false;
            for_each_copied(value, [&](const clang::Expr& load) {
                const clang::VarDecl* variable = loaded_variable(load);
                has_source = has_source || variable == nullptr || rewrite.couriers.contains(variable) ||
                             is_shared(space_of(variable->getType()));
            });
            if (has_source) {
                carry(value, rewrite.carriers[&node] = rewrite.add_variable("uint", "mark"));
            }
        }
        for_each_set(rewrite, node, [&](const clang::VarDecl* variable, const clang::Expr* value) {
            if (const auto courier = rewrite.couriers.find(variable); courier != rewrite.couriers.end()) {
                carry(value, courier->second);
            }
        });
    });
}

std::string checked_load(Rewrite& rewrite, const clang::Expr& node, const Place& place, const Shape& shape) {
    const auto carrier = rewrite.carriers.find(&node);
    const bool carries = carrier != rewrite.carriers.end();
    return fmt::format("{}({}{})", define_load(rewrite.preamble, shape, carries),
                       enter_access(rewrite, node, place, shape, {.reads = true}),
                       carries ? ", &" + carrier->second : "");
}

std::string checked_store(Rewrite& rewrite, const clang::Expr& node, const Place& place, const Shape& shape,
                          bool reads, const std::function<std::string(const std::string&)>& change) {
    const auto carrier = rewrite.carriers.find(&node);
    const bool carries = carrier != rewrite.carriers.end();
    const std::string mark = carries ? carrier->second : "twin_written";
    const std::string value = rewrite.add_variable(shape.value_type, "value");
    const std::string opened =
        rewrite.add_variable(fmt::format("TwinPlace_{}", space_name(place.space)), "place");
    const std::string address =
        enter_access(rewrite, node, place, shape, {.reads = reads, .writes = true}, carries);
    const std::string open = fmt::format("(*{}({}, &{}, &{}))", define_open(rewrite.preamble, shape, reads),
                                         address, opened, value);
    const std::string close =
        fmt::format("{}(twin_item, {}, {}, {})", define_close(rewrite.preamble, shape), opened, value, mark);
    if (rewrite.discarded.contains(&node) || node.getType()->isVoidType()) {
        return fmt::format("({}{}, {})", carries ? mark + " = twin_written, " : "", change(open), close);
    }
    const std::string result = rewrite.add_variable(rewrite.types.name(node.getType()), "result");
    return fmt::format("({0} = ({1}), {2}, {0})", result, change(open), close);
}

void check_access(Rewrite& rewrite, const clang::Stmt& node) {
    if (const clang::Expr* lvalue = loaded_lvalue(node)) {
        check_load(rewrite, cast<clang::Expr>(node), lvalue);
    } else if (const clang::Expr* changed = changed_lvalue(node)) {
        check_change(rewrite, cast<clang::Expr>(node), changed);
    }
    for_each_set(rewrite, node, [&](const clang::VarDecl* variable, const clang::Expr* value) {
        const auto courier = rewrite.couriers.find(variable);
        if (courier != rewrite.couriers.end() && !isa<clang::InitListExpr>(value)) {
            rewrite.source.replace(
                value, fmt::format("({} = twin_written, {})", courier->second, rewrite.source.text(value)));
        }
    });
}

} // namespace cleat::check::rewriter
