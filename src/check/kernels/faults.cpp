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
    const bool is_race = finding.rule == "data-race" && finding.sites[1].role == "also";
    return is_race ? finding_key(finding.rule, finding.kernel,
                                 place_key(finding.sites[0]) + place_key(finding.sites[1]))
                   : finding_key(finding.rule, finding.message, place_key(finding.sites[0]));
}

} // namespace

void report_faults(Reporter& reporter, Checks checks, LaunchRecord& launch,
                   std::span<const std::uint32_t> report) {
    std::vector<FaultRecord> records(twin_record_count);
    std::memcpy(static_cast<void*>(records.data()), &report[twin_records_at],
                records.size() * sizeof(FaultRecord));
    std::erase_if(records, [&](const FaultRecord& record) {
        return record.key == 0 || record.site() >= launch.twin->sites.size();
    });
    std::ranges::sort(records, {}, &FaultRecord::site);
    launch.was_cut_short = report[twin_stopped_at] != 0;

    const WorkItems items{launch.range,
                          {report[twin_shape_at], report[twin_shape_at + 1], report[twin_shape_at + 2]}};
    for (const FaultRecord& record : records) {
        // A read that comes before its write for want of a barrier is the race, and nothing more.
        const bool follows_from_race =
            record.fault() == twin_unwritten_read &&
            std::ranges::any_of(records, [&](const FaultRecord& other) {
                return other.fault() == twin_race && other.object() == record.object();
            });
        if (!follows_from_race && (record.fault() >= twin_unwritten_read || checks.has(Check::bounds))) {
            Finding finding = FaultDescriber{launch, items, record}.describe();
            reporter.report(
                key_of(finding), [&] { return finding; }, record.count);
        }
    }
}

} // namespace cleat::check::kernels
