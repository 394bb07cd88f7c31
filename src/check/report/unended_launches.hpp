// The verdict of long-kernel on launches that never ended, which only the command is left to give.
#pragma once

#include "check/report/launcher.hpp"

#include <map>

namespace cleat::check {

class UnendedLaunches {
public:
    void add(const JournalReader& process, LaunchSiteRecord site);

    /// Call it often while the program runs: it is how the time of a process's end is known.
    void note_living();

    /// Whether a launch of the kernel was seen to start, and not to end.
    bool is_running(const JournalReader& process, const std::string& kernel) const;

    struct Overdue {
        const JournalReader* process;
        const LaunchSiteRecord* launch;
        std::chrono::duration<double> time;
    };

    /// Those that have run for long, up to now or to the end of their process.
    std::vector<Overdue> overdue() const;

    /// Their sites are not resolved.
    std::vector<Finding> findings(const ProgramEnd& end) const;

private:
    using Time = std::chrono::steady_clock;

    struct Process {
        std::vector<LaunchSiteRecord> sites;
        Time::time_point seen_alive;
        bool has_ended = false;
    };

    std::map<const JournalReader*, Process> processes_;
};

} // namespace cleat::check
