#include "core/launch_timer.hpp"

#include "core/driver.hpp"
#include "core/platforms.hpp"

namespace cleat::detail {
namespace {

/// Zero where the device has no clock, or an adopted queue records no times.
std::chrono::nanoseconds time_on_device(const Event& ended) try {
    return ended.duration();
} catch (const Error& error) {
    if (error.status() != CL_PROFILING_INFO_NOT_AVAILABLE) {
        throw;
    }
    return {};
}

} // namespace

bool is_past_compiling(const DeviceInfo& device, const Event& launch) {
    // PoCL compiles a kernel at its first launch with each shape. Not every driver ever reports CL_RUNNING.
    return !is_pocl(device) || execution_status(launch.native()) <= CL_RUNNING;
}

LaunchTimer::LaunchTimer(cl_command_queue queue, const DeviceInfo& device)
    : queue_{queue}, device_{device}, thread_{[this] { run(); }} {}

void LaunchTimer::add(Launch launch) {
    const Lock lock{mutex_};
    if (is_stopped_) {
        return;
    }
    launches_.push_back(std::move(launch));
    if (std::exchange(is_idle_, false)) {
        changed_.notify_one();
    }
}

void LaunchTimer::stop() {
    Lock lock{mutex_};
    if (!std::exchange(is_stopped_, true)) {
        changed_.notify_one();
        lock.unlock();
        thread_.join();
    }
}

void LaunchTimer::run() {
    // Pausing first lets most launches end, and keeps this thread out of the driver while the caller is in
    // it.
    while (pause()) {
        Lock lock{mutex_};
        if (launches_.empty()) {
            is_idle_ = true;
            changed_.wait(lock, [this] { return !is_idle_ || is_stopped_; });
            continue;
        }
        while (!is_stopped_ && !launches_.empty()) {
            const Launch launch = std::move(launches_.front());
            launches_.pop_front();
            lock.unlock();
            follow(launch);
            lock.lock();
        }
    }
}

void LaunchTimer::follow(const Launch& launch) try {
    using Clock = LaunchHistory::Clock;
    std::optional<Clock::time_point> start;
    Clock::duration time{};
    for (bool is_flushed = false; time <= launch.history->budget(); is_flushed = true) {
        // The clock is read before the status, so that a pause of this thread never makes a launch seem slow.
        const Clock::time_point now = Clock::now();
        const cl_int status = execution_status(launch.event.native());
        if (status == CL_COMPLETE) {
            time = std::max<Clock::duration>(time, time_on_device(launch.event));
            break;
        }
        if (!is_flushed) {
            check(driver().clFlush(queue_), "start the queue's commands");
        }
        if (start) {
            time = now - *start;
        } else if (execution_status(launch.before.native()) == CL_COMPLETE &&
                   is_past_compiling(device_, launch.event)) {
            start = Clock::now();
        }
        if (status < 0 || (time <= launch.history->budget() && !pause())) {
            return;
        }
    }
    launch.history->record(launch.size, time, LaunchHistory::Plan::run_and_time);
} catch (const std::exception&) {
    // The queue's own calls report a failed device.
}

bool LaunchTimer::pause() {
    constexpr std::chrono::milliseconds period{5};
    Lock lock{mutex_};
    return !changed_.wait_for(lock, period, [this] { return is_stopped_; });
}

} // namespace cleat::detail
