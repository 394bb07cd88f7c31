#pragma once

#include "check/model/command.hpp"
#include "check/model/reporter.hpp"

namespace cleat::check {

/// Shows the command which launches are on a device and since when, however the process ends.
class RunningLaunches {
public:
    /// The launches from one site. Any thread may use it, a driver's too.
    struct Mark {
        Counter* running = nullptr;
        Counter* latest_start = nullptr;

        void start() const;
        void end() const { --*running; }

        /// Leaves both to the callbacks of a launch. A GPU's driver does not tell when one starts.
        void follow(cl_event launch);
    };

    explicit RunningLaunches(JournalWriter& journal) : journal_{journal} {}

    /// It lasts as long as this.
    Mark& mark_for(const Command& command, bool is_instrumented);

private:
    JournalWriter& journal_;
    std::mutex mutex_;
    std::map<std::tuple<const Stack*, const char*, cl_device_id>, Mark> marks_;
};

} // namespace cleat::check
