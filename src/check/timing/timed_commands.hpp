#pragma once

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
        if (status == CL_SUCCESS && *submission.event != nullptr) {
            if (is_shared) {
                driver().clRetainEvent(*submission.event);
            }
            keep(submission.queue, {*submission.event, nullptr, std::move(note)});
        }
        return status;
    }

    /// The same for a queue without profiling. Markers on `stopwatch`, which has it, wait for the moments
    /// before and after the command.
    cl_int forward_beside(cl_command_queue stopwatch, Submission submission, const Forward& forward,
                          Note note) {
        const auto mark = [](cl_command_queue queue, std::span<const cl_event> waits) {
            cl_event marker = nullptr;
            driver().clEnqueueMarkerWithWaitList(queue, static_cast<cl_uint>(waits.size()),
                                                 waits.empty() ? nullptr : waits.data(), &marker);
            return marker;
        };
        cl_event ready = mark(submission.queue, submission.wait_list);
        cl_event own = nullptr;
        submission.event = submission.event != nullptr ? submission.event : &own;
        const cl_int status = forward(submission);
        if (status == CL_SUCCESS && ready != nullptr) {
            driver().clFlush(submission.queue);
            cl_event start = mark(stopwatch, {&ready, 1});
            cl_event end = start != nullptr ? mark(stopwatch, {submission.event, 1}) : nullptr;
            driver().clFlush(stopwatch);
            if (end != nullptr) {
                keep(submission.queue, {end, start, std::move(note)});
            } else {
                release(start);
            }
        }
        release(ready);
        release(own);
        return status;
    }

    bool is_empty() {
        const std::lock_guard lock{mutex_};
        return queues_.empty();
    }

    /// Calls `use(note, times)` for the commands that have finished, up to each queue's first that has not.
    template <typename Use>
    void collect(Use use) {
        std::unique_lock lock{mutex_};
        auto queues = std::exchange(queues_, {});
        lock.unlock();
        for (auto& [queue, waiting] : queues) {
            for (; !waiting.empty() && has_ended(waiting.front().event); waiting.pop_front()) {
                if (const CommandTimes times = times_of(waiting.front());
                    times.start != 0 && times.end >= times.start) {
                    use(waiting.front().note, times);
                }
                release(waiting.front().event);
                release(waiting.front().start_marker);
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
        cl_event start_marker; ///< null where the event is the command's own
        Note note;
    };

    void keep(cl_command_queue queue, Waiting waiting) {
        const std::lock_guard lock{mutex_};
        queues_[queue].push_back(std::move(waiting));
    }

    static void release(cl_event event) {
        if (event != nullptr) {
            driver().clReleaseEvent(event);
        }
    }

    static bool has_ended(cl_event event) {
        return query<cl_int>(driver().clGetEventInfo, event, cl_uint{CL_EVENT_COMMAND_EXECUTION_STATUS}) <=
               CL_COMPLETE;
    }

    static CommandTimes times_of(const Waiting& waiting) {
        const auto time = [](cl_event event, cl_profiling_info name) {
            return query<cl_ulong>(driver().clGetEventProfilingInfo, event, name);
        };
        return {time(waiting.event, CL_PROFILING_COMMAND_QUEUED),
                waiting.start_marker != nullptr ? time(waiting.start_marker, CL_PROFILING_COMMAND_END)
                                                : time(waiting.event, CL_PROFILING_COMMAND_START),
                time(waiting.event, CL_PROFILING_COMMAND_END)};
    }

    std::mutex mutex_;
    std::map<cl_command_queue, std::deque<Waiting>> queues_;
};

} // namespace cleat::check
