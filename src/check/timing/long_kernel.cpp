#include "check/timing/timing.hpp"
#include "timed_commands.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

namespace cleat::check {
namespace {

class LongKernelWatch final : public Instrument {
public:
    explicit LongKernelWatch(Model& model) : model_{model} {}

    cl_int submit(Command& command, const Submission& submission, const Forward& forward) override {
        if (!command.launch || !is_sampled(*command.launch)) {
            return forward(submission);
        }
        collect();
        const bool is_instrumented = submission.kernel != command.launch->kernel->handle;
        Note note{*command.launch, command.queue, command.enqueued_at, is_instrumented};
        if (needs_profiling(model_.checks(), command.queue->device)) {
            return timed_.forward(submission, forward, std::move(note));
        }
        return timed_.forward_beside(stopwatch_for(*command.queue), submission, forward, std::move(note));
    }

    void host_waited() override { collect(); }

    /// A stopwatch's last marker ends a moment after the launch that the program waited for.
    void exiting() override {
        collect();
        for (int tries = 0; tries < 100 && !timed_.is_empty(); ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
            collect();
        }
    }

    void destroyed(Object& object) override {
        if (object.kind != ObjectKind::queue) {
            return;
        }
        std::unique_lock lock{mutex_};
        const auto stopwatch = stopwatches_.extract(&object);
        lock.unlock();
        if (stopwatch && stopwatch.mapped() != nullptr) {
            driver().clReleaseCommandQueue(stopwatch.mapped());
        }
    }

private:
    struct Note {
        Launch launch;
        std::shared_ptr<Queue> queue;
        const Stack* at;
        bool is_instrumented;
    };

    struct History {
        std::uint64_t launches = 0;
        std::uint64_t widest = 0;
        std::chrono::steady_clock::time_point timed;
    };

    cl_command_queue stopwatch_for(const Queue& queue) {
        std::unique_lock lock{mutex_};
        const auto [entry, is_new] = stopwatches_.try_emplace(&queue);
        if (is_new && queue.context) {
            lock.unlock();
            cl_command_queue created =
                driver().clCreateCommandQueue(static_cast<cl_context>(queue.context->handle),
                                              queue.device.handle, CL_QUEUE_PROFILING_ENABLE, nullptr);
            lock.lock();
            entry->second = created;
        }
        return entry->second;
    }

    /// An event costs as much as a small launch, so a rapid series gets one now and then, and one for each
    /// launch that is among the first or is the widest of its kernel.
    bool is_sampled(const Launch& launch) {
        constexpr std::chrono::milliseconds pause{5};
        constexpr std::uint64_t always_timed = 256;
        const auto now = std::chrono::steady_clock::now();
        const std::lock_guard lock{mutex_};
        History& history = histories_[launch.kernel->name];
        if (++history.launches > always_timed && launch.work_items() <= history.widest &&
            now - history.timed < pause) {
            return false;
        }
        history.widest = std::max(history.widest, launch.work_items());
        history.timed = now;
        return true;
    }

    void collect() {
        timed_.collect([&](const Note& note, const CommandTimes& times) {
            constexpr double too_long = 1.5;
            if (const double seconds = static_cast<double>(times.end - times.start) / 1e9;
                seconds >= too_long) {
                model_.reporter().report(finding_key("long-kernel", note.at, note.launch.kernel->name),
                                         [&] { return describe(note, seconds); });
            }
        });
    }

    static Finding describe(const Note& note, double seconds) {
        const bool is_telling = (note.queue->device.type & CL_DEVICE_TYPE_CPU) == 0 && !note.is_instrumented;
        return {.rule = "long-kernel",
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
    TimedCommands<Note> timed_;
    std::mutex mutex_;
    std::unordered_map<std::string, History> histories_;
    std::map<const Object*, cl_command_queue> stopwatches_; ///< by the program's queue
};

} // namespace

/// On a GPU, profiling doubles the cost of each launch that returns an event, so long-kernel uses a second
/// queue. On a CPU that would also count the time in which the driver compiles the kernel.
bool needs_profiling(Checks checks, const Device& device) {
    return checks.has(Check::trace) ||
           (checks.has(Check::host) && ((device.type & CL_DEVICE_TYPE_CPU) != 0 || device.version < 120));
}

std::unique_ptr<Instrument> make_long_kernel_watch(Model& model) {
    return std::make_unique<LongKernelWatch>(model);
}

} // namespace cleat::check
