// The findings about two work-items: races and barriers.
#include "check/kernels/fault_describer.hpp"

namespace cleat::check::kernels {

std::optional<std::uint64_t> FaultDescriber::worker_in(std::uint64_t cell) const {
    if (object().space == twin::Space::local) {
        return items_.beside(record_.worker, bit_field(cell, 0, twin_lane_bits));
    }
    const bool fits = launch_.range.work_items() <= std::uint64_t{1} << twin_worker_bits;
    return fits ? std::optional{bit_field(cell, 0, twin_worker_bits)} : std::nullopt;
}

std::string FaultDescriber::race_help(bool is_across, bool has_copy) const {
    if (record_.fault() == twin_unfenced_race) {
        return "the barrier between the two orders only local memory: add CLK_GLOBAL_MEM_FENCE to its flags";
    }
    for (std::size_t index = 0; index < launch_.bindings.size(); ++index) {
        const Binding& other = launch_.bindings[index];
        if (index != record_.object() && other.root != nullptr && other.root == binding().root &&
            other.origin < binding().origin + binding().size &&
            binding().origin < other.origin + other.size) {
            return fmt::format("'{}' and '{}' are the same memory in this launch: give each its own buffer",
                               object().name, launch_.twin->objects[index].name);
        }
    }
    if (is_across) {
        return "work-groups cannot wait for each other: use an atomic, give each its own elements, or use "
               "two launches";
    }
    if (has_copy) {
        return "any work-item may copy any element: put a barrier before an async copy, and "
               "wait_group_events after it";
    }
    return fmt::format(
        "put barrier({}) between the two, or use an atomic; a barrier without that flag does not order them",
        object().space == twin::Space::local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE");
}

FaultDescriber::Rival FaultDescriber::rival(bool has_read) const {
    const std::uint64_t cell = record_.other;
    const std::optional<std::uint64_t> named = worker_in(cell);
    if (named && items_.group_of(*named) != items_.group_of(record_.worker)) {
        return {items_.name(*named), true};
    }
    // The race may be with an access that the cell only tells of.
    const bool tells_of_group =
        has_read ? bit_field(cell, twin_across_shift, twin_across_bits) != 0
                 : bit_field(cell, twin_history_shift, twin_history_bits) == twin_shared_across;
    if (tells_of_group && record_.fault() != twin_unfenced_race) {
        return {"a work-item", true};
    }
    if (named && named != record_.worker) {
        return {items_.name(*named)};
    }
    const std::uint64_t partner = has_read ? bit_field(cell, twin_partner_shift, twin_partner_bits) : 0;
    return named && partner != 0 && partner != twin_unknown_partner
               ? Rival{items_.name(items_.beside(record_.worker, partner - 1))}
               : Rival{};
}

void FaultDescriber::describe_race() {
    const bool has_read = (record_.other >> twin_generation_shift & twin_witness_read) != 0;
    const std::vector<twin::Site>& sites = launch_.twin->sites;
    // Two atomics never race, so the fault then lies in a plain store that the other one replaced.
    const bool is_hidden = !has_read && site_.is_atomic &&
                           bit_field(record_.other, twin_kind_shift, twin_kind_bits) >= twin_counts;
    const std::uint64_t index =
        is_hidden ? bit_field(record_.other, twin_store_site_shift, twin_store_site_bits) - 1
                  : bit_field(record_.other, twin_site_shift, twin_site_bits);
    const twin::Site* other_site =
        index < std::min<std::uint64_t>(sites.size(), twin_unknown_site) ? &sites[index] : nullptr;
    const bool is_copy = site_.name.starts_with("async_");
    const bool other_is_copy = other_site != nullptr && other_site->name.starts_with("async_");
    const Rival other = is_hidden ? Rival{"a work-item", true} : rival(has_read);

    headline(RuleId::data_race,
             fmt::format("{} '{}' while another work-item {} it", verb(), object().name,
                         has_read ? "read" : "wrote"),
             race_help(other.is_across, is_copy || other_is_copy));
    finding_.severity = record_.fault() == twin_unfenced_race ? Severity::warning : Severity::error;
    finding_.details = {
        {verb(), fmt::format("{} by {}{}", element(offset()), is_copy ? "the work-group of " : "", who())}};
    const std::string note =
        fmt::format("{} by {}{}", has_read ? "read" : "written", other_is_copy ? "an async copy" : other.name,
                    other.is_across ? " of another work-group" : "");
    if (other_site != nullptr) {
        finding_.sites.push_back(kernel_site("also", other_site->place, other_site->column, note));
    } else {
        finding_.details.push_back({"also", note});
    }
}

void FaultDescriber::describe_divergence() {
    headline(RuleId::barrier_divergence,
             fmt::format("reached {}() with only part of a work-group", site_.name),
             "all work-items of a group must reach a barrier, or none: guard the work, not the barrier");
    finding_.sites.front().role = "barrier";
    finding_.details = {{"reached", fmt::format("by {}; its work-group was stopped", who())}};
    if (site_.related >= 0) {
        const twin::Site& inner = launch_.twin->sites.at(static_cast<std::size_t>(site_.related));
        finding_.sites.push_back(
            kernel_site("barrier", inner.place, inner.column, fmt::format("in {}()", site_.name)));
    }
    if (record_.other == UINT64_MAX) {
        return;
    }
    const std::string other =
        items_.name(items_.beside(record_.worker, bit_field(record_.other, 0, twin_lane_bits)));
    if (const std::uint64_t at = record_.other >> twin_lane_bits; at == twin_at_end) {
        finding_.details.push_back(
            {"skipped", fmt::format("by {}, which went on to the end without it", other)});
    } else {
        const twin::Site& elsewhere = launch_.twin->sites.at(at - 1);
        finding_.sites.push_back(kernel_site("skipped", elsewhere.place, elsewhere.column,
                                             fmt::format("by {}, which waited", other)));
    }
}

} // namespace cleat::check::kernels
