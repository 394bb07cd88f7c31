#include "check/report/unended_launches.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check {
namespace {

bool has_running_launch(const JournalReader& process, const LaunchSiteRecord& site) {
    return static_cast<std::int64_t>(process.counter(site.running)) > 0;
}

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

bool UnendedLaunches::is_running(const JournalReader& process, const std::string& kernel) const {
    const auto known = processes_.find(&process);
    return known != processes_.end() &&
           std::ranges::any_of(known->second.sites, [&](const LaunchSiteRecord& site) {
               return site.kernel == kernel && has_running_launch(process, site);
           });
}

std::vector<UnendedLaunches::Overdue> UnendedLaunches::overdue() const {
    std::vector<Overdue> launches;
    for (const auto& [journal, process] : processes_) {
        for (const LaunchSiteRecord& site : process.sites) {
            const Time::time_point start{
                Time::duration{static_cast<Time::rep>(journal->counter(site.latest_start))}};
            if (has_running_launch(*journal, site) && start + long_launch <= process.seen_alive) {
                launches.push_back({journal, &site, process.seen_alive - start});
            }
        }
    }
    return launches;
}

std::vector<Finding> UnendedLaunches::findings(const ProgramEnd& end) const {
    std::vector<Finding> findings;
    for (const auto& [process, launch, time] : overdue()) {
        if (end.status != 0 || end.was_interrupted || process->counter(exiting_counter) == 0) {
            findings.push_back(describe_unended(*launch, time));
        }
    }
    return findings;
}

} // namespace cleat::check
