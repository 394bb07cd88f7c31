#include "check/report/unended_launches.hpp"

#include <fmt/format.h>

namespace cleat::check {
namespace {

Finding describe_unended(const LaunchSiteRecord& launch, std::chrono::duration<double> time) {
    return {.rule = RuleId::long_kernel,
            .severity = Severity::warning,
            .message =
                fmt::format("kernel '{}' had not ended after {:.1f} s on '{}', when the program was stopped",
                            launch.kernel, time.count(), launch.device),
            .sites = {launch.site},
            .help = fmt::format(
                "look for a loop whose exit is never met, as after an overflow, and for a wait on "
                "another work-item{}",
                launch.is_instrumented ? "; the checks slow it, so try --checks host too" : ""),
            .kernel = launch.kernel};
}

} // namespace

void UnendedLaunches::add(const JournalReader& process, LaunchSiteRecord site) {
    processes_[&process].sites.push_back(std::move(site));
}

void UnendedLaunches::note_living() {
    for (auto& [journal, process] : processes_) {
        const Time::time_point now = Time::now();
        process.has_ended = process.has_ended || !journal->is_writer_alive();
        process.seen_alive = process.has_ended ? process.seen_alive : now;
    }
}

std::vector<Finding> UnendedLaunches::findings(const ProgramEnd& end) const {
    std::vector<Finding> findings;
    for (const auto& [journal, process] : processes_) {
        if (end.status == 0 && !end.was_interrupted && journal->counter(exiting_counter) != 0) {
            continue; // nothing stopped it
        }
        for (const LaunchSiteRecord& site : process.sites) {
            const Time::time_point start{
                Time::duration{static_cast<Time::rep>(journal->counter(site.latest_start))}};
            if (static_cast<std::int64_t>(journal->counter(site.running)) > 0 &&
                start + long_launch <= process.seen_alive) {
                findings.push_back(describe_unended(site, process.seen_alive - start));
            }
        }
    }
    return findings;
}

} // namespace cleat::check
