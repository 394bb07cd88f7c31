#pragma once

#include "base/device_time.hpp"
#include "check/model/driver.hpp"
#include "check/model/instrument.hpp"

#include <deque>
#include <map>
#include <mutex>
#include <utility>

namespace cleat::check {

/// In nanoseconds of the device's clock.
struct CommandTimes {
    cl_ulong queued = 0;
    cl_ulong start = 0;
    cl_ulong end = 0;
};

/// Commands whose times are not known yet, each with a Note of the caller's.
template <typename Note>
class TimedCommands {
public:
    /// Forwards a command, and keeps an event for it whether or not the program asked for one.
    cl_int forward(Submission submission, const Forward& forward, Note note) {
        cl_event own = nullptr;
        const bool is_shared = submission.event != nullptr;
        submission.event = is_shared ? submission.event : &own;
        const cl_int status = forward(submission);
        if (status == CL_SUCCESS && *submission.event != nullptr &&
            (!is_shared || driver().clRetainEvent(*submission.event) == CL_SUCCESS)) {
            const std::lock_guard lock{mutex_};
            queues_[submission.queue].push_back({*submission.event, std::move(note)});
        }
        return status;
    }

    /// Calls `use(note, times)` for the commands that have finished, up to each queue's first that has not.
    template <typename Use>
    void collect(Use use) {
        std::unique_lock lock{mutex_};
        auto queues = std::exchange(queues_, {});
        lock.unlock();
        for (auto& [queue, waiting] : queues) {
            for (; !waiting.empty() && has_ended(waiting.front().event); waiting.pop_front()) {
                if (const CommandTimes times = times_of(waiting.front().event);
                    base::is_measured_time(times.start) && base::is_measured_time(times.end) &&
                    times.end >= times.start) {
                    use(waiting.front().note, times);
                }
                driver().clReleaseEvent(waiting.front().event);
            }
        }
        lock.lock();
        for (auto& [queue, waiting] : queues) {
            if (!waiting.empty()) {
                auto& newer = queues_[queue];
                std::move(newer.begin(), newer.end(), std::back_inserter(waiting));
                newer = std::move(waiting);
            }
        }
    }

private:
    struct Waiting {
        cl_event event;
        Note note;
    };

    static CommandTimes times_of(cl_event event) {
        const auto time = [&](cl_profiling_info name) {
            return query<cl_ulong>(driver().clGetEventProfilingInfo, event, name);
        };
        return {time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_START),
                time(CL_PROFILING_COMMAND_END)};
    }

    std::mutex mutex_;
    std::map<cl_command_queue, std::deque<Waiting>> queues_;
};

} // namespace cleat::check
