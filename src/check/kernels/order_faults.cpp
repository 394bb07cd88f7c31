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

std::string FaultDescriber::race_help(bool is_across) const {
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
    return fmt::format(
        "put barrier({}) between the two, or use an atomic; a barrier without that flag does not order them",
        object().space == twin::Space::local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE");
}

void FaultDescriber::describe_race() {
    const bool other_read = bit_field(record_.other, twin_generation_shift, 1) != 0;
    const std::uint64_t payload =
        bit_field(record_.other, twin_payload_shift, twin_generation_shift - twin_payload_shift);
    const std::uint64_t partner = payload & twin_unknown_partner;
    const std::optional<std::uint64_t> other = worker_in(record_.other);
    bool is_across = other && items_.group_of(*other) != items_.group_of(record_.worker);
    std::string other_name = "a work-item";
    if (other_read && !is_across && (payload & twin_across_groups) != 0) {
        is_across = true;
    } else if (other_read && other == record_.worker) {
        if (partner != twin_unknown_partner) {
            other_name = items_.name(items_.beside(record_.worker, partner - 1));
        }
    } else if (other) {
        other_name = items_.name(*other);
    }
    headline(RuleId::data_race,
             fmt::format("{} '{}' while another work-item {} it", verb(), object().name,
                         other_read ? "read" : "wrote"),
             race_help(is_across));
    finding_.details = {{verb(), fmt::format("{} by {}", element(offset()), who())}};
    const std::string note = fmt::format("{} by {}{}", other_read ? "read" : "written", other_name,
                                         is_across ? " of another work-group" : "");
    const std::uint64_t site =
        bit_field(record_.other, twin_site_shift, twin_payload_shift - twin_site_shift);
    if (site < std::min<std::uint64_t>(launch_.twin->sites.size(), twin_unknown_site)) {
        finding_.sites.push_back(
            kernel_site("also", launch_.twin->sites[site].place, launch_.twin->sites[site].column, note));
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
        finding_.details.push_back({"skipped", fmt::format("by {}, which returned", other)});
    } else {
        const twin::Site& elsewhere = launch_.twin->sites.at(at - 1);
        finding_.sites.push_back(kernel_site("skipped", elsewhere.place, elsewhere.column,
                                             fmt::format("by {}, which waited", other)));
    }
}

} // namespace cleat::check::kernels
