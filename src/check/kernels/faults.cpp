// From the records that a twin leaves to findings.
#include "check/kernels/fault_describer.hpp"

#include <algorithm>
#include <cstring>

namespace cleat::check::kernels {
namespace {

/// A race is one finding, whichever of its two accesses came second.
std::uint64_t key_of(const Finding& finding) {
    const auto place_key = [](const Site& site) {
        const Frame& frame = site.frames.front();
        return finding_key(frame.file, frame.line, frame.column, frame.text);
    };
    const bool is_race = finding.rule == RuleId::data_race && finding.sites[1].role == "also";
    return is_race ? finding_key(finding.rule, finding.kernel,
                                 place_key(finding.sites[0]) + place_key(finding.sites[1]))
                   : finding_key(finding.rule, finding.message, place_key(finding.sites[0]));
}

/// Whether a place is in the kernels of cleat's library, or in an expression that it was given.
bool is_in_library(const Site& site) {
    const std::string& file = site.frames.front().file;
    return file.starts_with("src/algorithms/") || file == "expression";
}

void report_fault(Reporter& reporter, const LaunchRecord& launch, const FaultRecord& record,
                  Finding finding) {
    std::uint64_t key = finding_key(key_of(finding), launch.enqueued_at);
    if (is_in_library(finding.sites.front())) { // the fault is then in the program's call, which leads
        finding.sites.pop_back();
        finding.sites.insert(finding.sites.begin(), host_site("call", launch.enqueued_at));
        key = finding_key(finding.rule, finding.message, launch.enqueued_at);
    } else if (finding.rule ==
               RuleId::out_of_bounds) { // a wrong size or range fails every access to an object
        finding.cause = finding_key(finding.message, finding.help, record.object(), launch.enqueued_at,
                                    launch.range.describe());
    }
    reporter.report(
        key, [&] { return finding; }, record.count);
}

bool is_excused(const Binding& binding) {
    return binding.excuse && *binding.excuse;
}

/// Whether a launch lacks work because a group was stopped, in it or before it. If so, what it writes
/// is excused too.
bool pass_on_excuses(const LaunchRecord& launch, bool was_stopped) {
    const std::vector<twin::Object>& objects = launch.twin->objects;
    bool is_affected = was_stopped;
    for (std::size_t index = 0; index < objects.size(); ++index) {
        is_affected = is_affected || (objects[index].is_read && is_excused(launch.bindings[index]));
    }
    for (std::size_t index = 0; is_affected && index < objects.size(); ++index) {
        if (const Excuse& excuse = launch.bindings[index].excuse; excuse && objects[index].is_written) {
            *excuse = true;
        }
    }
    return is_affected;
}

} // namespace

bool report_faults(Reporter& reporter, Checks checks, const LaunchRecord& launch,
                   std::span<const std::uint32_t> report) {
    std::vector<FaultRecord> records(twin_record_count);
    std::memcpy(static_cast<void*>(records.data()), &report[twin_records_at],
                records.size() * sizeof(FaultRecord));
    std::erase_if(records, [&](const FaultRecord& record) {
        return record.key == 0 || record.site() >= launch.twin->sites.size();
    });
    std::ranges::sort(records, {}, &FaultRecord::site);
    const bool lacks_work = pass_on_excuses(launch, report[twin_stopped_at] != 0);
    const auto follows_from_another = [&](const FaultRecord& record) {
        if (record.fault() != twin_unwritten_read) {
            return false;
        }
        // A read that comes before its write for want of a barrier is the race, and nothing more.
        const bool has_race = std::ranges::any_of(records, [&](const FaultRecord& other) {
            return other.fault() == twin_race && other.object() == record.object();
        });
        return has_race || (lacks_work && record.object() < launch.bindings.size() &&
                            (is_excused(launch.bindings[record.object()]) ||
                             launch.twin->objects[record.object()].space == twin::Space::local));
    };

    const std::uint64_t shape = report[twin_shape_at] | std::uint64_t{report[twin_shape_at + 1]} << 32U;
    const auto extent = [&](unsigned axis) {
        return bit_field(shape, axis * twin_extent_bits, twin_extent_bits);
    };
    const WorkItems items{launch.range, {extent(0), extent(1), extent(2)}};
    for (const FaultRecord& record : records) {
        if (!follows_from_another(record) &&
            (record.fault() >= twin_unwritten_read || checks.has(Check::bounds))) {
            report_fault(reporter, launch, record, FaultDescriber{launch, items, record}.describe());
        }
    }
    return !records.empty();
}

} // namespace cleat::check::kernels
