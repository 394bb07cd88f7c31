// Times launches that the host does not wait for.
//
// A thread looks at their events every few milliseconds, which is exact enough to tell a slow launch from a
// short one. Some drivers hide a launch from it while another thread waits, so once one has ended, the
// device's own clock is asked too.
#pragma once

#include "core/launch_history.hpp"

#include <cleat/device.hpp>
#include <cleat/event.hpp>

#include <condition_variable>
#include <deque>
#include <thread>

namespace cleat::detail {

/// Whether a launch that waits for no other command is at work, and not still being compiled.
bool is_past_compiling(const DeviceInfo& device, const Event& launch);

class LaunchTimer {
public:
    struct Launch {
        Event before; ///< a marker
        Event event;
        LaunchSize size;
        std::shared_ptr<LaunchHistory> history; ///< is told the time, or that the budget has run out
    };

    /// `queue` and `device` outlive the timer.
    LaunchTimer(cl_command_queue queue, const DeviceInfo& device);
    LaunchTimer(const LaunchTimer&) = delete;
    LaunchTimer& operator=(const LaunchTimer&) = delete;
    ~LaunchTimer() { stop(); }

    void add(Launch launch);

    /// From its return on, the timer makes no call of the driver.
    void stop();

private:
    using Lock = std::unique_lock<std::mutex>;

    void run();
    void follow(const Launch& launch);

    /// False if the timer has been stopped.
    bool pause();

    cl_command_queue queue_;
    const DeviceInfo& device_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Launch> launches_;
    bool is_idle_ = false;
    bool is_stopped_ = false;
    std::thread thread_;
};

} // namespace cleat::detail
