#include "running_launches.hpp"

#include "check/model/driver.hpp"

namespace cleat::check {

void RunningLaunches::Mark::start() const {
    *latest_start = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    ++*running;
}

void RunningLaunches::Mark::follow(cl_event launch) {
    const auto on_start = [](cl_event, cl_int, void* mark) { static_cast<Mark*>(mark)->start(); };
    const auto on_end = [](cl_event, cl_int, void* mark) { static_cast<Mark*>(mark)->end(); };
    if (driver().clSetEventCallback(launch, CL_COMPLETE, on_end, this) == CL_SUCCESS) {
        driver().clSetEventCallback(launch, CL_RUNNING, on_start, this);
    }
}

RunningLaunches::Mark& RunningLaunches::mark_for(const Command& command, bool is_instrumented) {
    const Kernel& kernel = *command.launch->kernel;
    const Device& device = command.queue->device;
    const std::lock_guard lock{mutex_};
    const auto [entry, is_new] =
        marks_.try_emplace({command.enqueued_at, kernel.lasting_name.data(), device.handle});
    if (is_new) {
        const LaunchSiteRecord record{kernel.name,
                                      device.name,
                                      is_instrumented,
                                      host_site("call", command.enqueued_at),
                                      journal_.new_counter(),
                                      journal_.new_counter()};
        journal_.append(record);
        entry->second = {&journal_.counter(record.running), &journal_.counter(record.latest_start)};
    }
    return entry->second;
}

} // namespace cleat::check
