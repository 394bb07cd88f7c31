#include "check/timing/timing.hpp"
#include "running_launches.hpp"
#include "timed_commands.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

namespace cleat::check {
namespace {

class LongKernelWatch final : public Instrument {
public:
    explicit LongKernelWatch(Model& model) : model_{model}, running_{model.reporter().journal()} {}

    cl_int submit(Command& command, const Submission& submission, const Forward& forward) override {
        if (!command.launch) {
            return forward(submission);
        }
        if ((command.queue->device.type & CL_DEVICE_TYPE_CPU) == 0 ||
            !is_worth_following(command, submission)) {
            return forward_sample(command, submission, forward);
        }
        cl_event own = nullptr;
        Submission followed = submission;
        followed.event = submission.event != nullptr ? submission.event : &own;
        const cl_int status = forward_sample(command, followed, forward);
        if (status == CL_SUCCESS && *followed.event != nullptr) {
            running_.mark_for(command, is_instrumented(command, submission)).follow(*followed.event);
        }
        if (own != nullptr) {
            driver().clReleaseEvent(own);
        }
        return status;
    }

    void host_waited() override {
        launches_since_wait_.store(0, std::memory_order_relaxed);
        collect();
    }

    /// A callback comes a moment after the launch that the program waited for.
    void exiting() override {
        collect();
        for (int tries = 0; tries < 100 && stopwatches_running_ > 0; ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
        }
    }

private:
    using Time = std::chrono::steady_clock;

    struct Note {
        Launch launch;
        std::shared_ptr<Queue> queue;
        const Stack* at;
        bool is_instrumented;
    };

    static bool is_instrumented(const Command& command, const Submission& submission) {
        return submission.kernel != command.launch->kernel->handle;
    }

    /// Callbacks are cheap on a CPU, but would still show in a loop that only launches.
    bool is_worth_following(const Command& command, const Submission& submission) {
        constexpr std::uint64_t most_between_waits = 64;
        return is_instrumented(command, submission) ||
               launches_since_wait_.fetch_add(1, std::memory_order_relaxed) < most_between_waits;
    }

    cl_int forward_sample(const Command& command, const Submission& submission, const Forward& forward) {
        if (!is_sampled(*command.launch)) {
            return forward(submission);
        }
        collect();
        Note note{*command.launch, command.queue, command.enqueued_at, is_instrumented(command, submission)};
        if (needs_profiling(model_.checks(), command.queue->device)) {
            return timed_.forward(submission, forward, std::move(note));
        }
        const RunningLaunches::Mark mark = running_.mark_for(command, note.is_instrumented);
        return forward_with_stopwatch(submission, forward,
                                      std::make_shared<Stopwatch>(this, std::move(note), mark));
    }

    struct History {
        std::uint64_t launches = 0;
        std::uint64_t widest = 0;
        Time::time_point timed;
    };

    /// Times a launch on the host's clock, between two callbacks.
    struct Stopwatch {
        Stopwatch(LongKernelWatch* owner, Note timed, RunningLaunches::Mark shown)
            : watch{owner}, note{std::move(timed)}, mark{shown} {}

        LongKernelWatch* watch;
        Note note;
        RunningLaunches::Mark mark;
        std::atomic<Time::time_point> started{Time::time_point::max()};

        void start() {
            started = Time::now();
            mark.start();
        }
        void stop() const {
            const Time::time_point now = Time::now();
            mark.end();
            watch->judge(note, now - std::min(now, started.load()));
            --watch->stopwatches_running_;
        }
    };

    template <auto Action>
    static bool on_completion(cl_event event, const std::shared_ptr<Stopwatch>& stopwatch) {
        using Held = std::shared_ptr<Stopwatch>;
        const auto callback = [](cl_event /*event*/, cl_int /*status*/, void* data) {
            const std::unique_ptr<Held> held{static_cast<Held*>(data)};
            (held->get()->*Action)();
        };
        auto* held = new Held{stopwatch};
        if (driver().clSetEventCallback(event, CL_COMPLETE, callback, held) != CL_SUCCESS) {
            delete held;
            return false;
        }
        return true;
    }

    /// A marker with the launch's wait list ends when the launch can start.
    cl_int forward_with_stopwatch(Submission submission, const Forward& forward,
                                  const std::shared_ptr<Stopwatch>& stopwatch) {
        cl_event ready = nullptr;
        if (driver().clEnqueueMarkerWithWaitList(
                submission.queue, static_cast<cl_uint>(submission.wait_list.size()),
                submission.wait_list.empty() ? nullptr : submission.wait_list.data(), &ready) != CL_SUCCESS) {
            return forward(submission);
        }
        on_completion<&Stopwatch::start>(ready, stopwatch);
        driver().clReleaseEvent(ready);
        driver().clFlush(submission.queue);

        cl_event own = nullptr;
        submission.event = submission.event != nullptr ? submission.event : &own;
        const cl_int status = forward(submission);
        if (status == CL_SUCCESS && on_completion<&Stopwatch::stop>(*submission.event, stopwatch)) {
            ++stopwatches_running_;
            driver().clFlush(submission.queue);
        } else {
            stopwatch->mark.end();
        }
        if (own != nullptr) {
            driver().clReleaseEvent(own);
        }
        return status;
    }

    /// A callback can cost milliseconds, so a kernel is timed at its first launches, when it gets much wider,
    /// and then once a second. A loop that waits for a long kernel takes more than that for each turn.
    bool is_sampled(const Launch& launch) {
        constexpr std::chrono::seconds pause{1};
        constexpr std::uint64_t always_timed = 16;
        const auto now = Time::now();
        const std::lock_guard lock{mutex_};
        History& history = histories_[launch.kernel->name];
        if (++history.launches > always_timed && launch.work_items() < 2 * history.widest &&
            now - history.timed < pause) {
            return false;
        }
        history.widest = std::max(history.widest, launch.work_items());
        history.timed = now;
        return true;
    }

    void collect() {
        timed_.collect([&](const Note& note, const CommandTimes& times) {
            judge(note, std::chrono::duration<cl_ulong, std::nano>{times.end - times.start});
        });
    }

    void judge(const Note& note, std::chrono::duration<double> time) {
        if (time >= long_launch) {
            model_.reporter().report(finding_key(RuleId::long_kernel, note.at, note.launch.kernel->name),
                                     [&] { return describe(note, time.count()); });
        }
    }

    static Finding describe(const Note& note, double seconds) {
        const bool is_telling = (note.queue->device.type & CL_DEVICE_TYPE_CPU) == 0 && !note.is_instrumented;
        return {.rule = RuleId::long_kernel,
                .severity = is_telling ? Severity::warning : Severity::note,
                .message = fmt::format("kernel '{}' ran for {:.1f} s on '{}'{}", note.launch.kernel->name,
                                       seconds, note.queue->device.name,
                                       note.is_instrumented ? ", slowed by the checks in it" : ""),
                .sites = {host_site("call", note.at)},
                .details = {{"launch", note.launch.describe()}},
                .help =
                    "a GPU that drives a display is reset after about 2 s in one kernel: split the work into "
                    "several launches",
                .kernel = note.launch.kernel->name};
    }

    Model& model_;
    RunningLaunches running_;
    TimedCommands<Note> timed_;
    std::mutex mutex_;
    std::unordered_map<std::string, History> histories_;
    std::atomic<std::uint64_t> launches_since_wait_{0};
    std::atomic<int> stopwatches_running_{0};
};

} // namespace

/// On a GPU, profiling doubles the cost of each launch that returns an event, so long-kernel uses the host's
/// clock. On a CPU that would also count the time in which the driver compiles the kernel.
bool needs_profiling(Checks checks, const Device& device) {
    return checks.has(Check::trace) ||
           (checks.has(Check::host) && ((device.type & CL_DEVICE_TYPE_CPU) != 0 || device.version < 120));
}

std::unique_ptr<Instrument> make_long_kernel_watch(Model& model) {
    return std::make_unique<LongKernelWatch>(model);
}

} // namespace cleat::check
