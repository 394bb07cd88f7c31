// PoCL before version 6 aborts the process when one kernel runs twice at once with grids of different sizes,
// even in different contexts or on different devices. There, a kernel runs in one queue at a time. That costs
// little, since one launch already has all the cores. Reading a program's binary counts as a run of each of
// its kernels, because PoCL loads them for it.
#pragma once

#include <cleat/device.hpp>

#include <mutex>
#include <set>
#include <vector>

namespace cleat::detail {

class KernelTurns {
public:
    /// The turns of all kernels with this name; null where the driver needs none.
    static KernelTurns* of(const DeviceInfo& device, const std::string& kernel);

    /// Waits for the kernel's launches in any other queue. Enqueue the launch before the lock ends.
    [[nodiscard]] std::unique_lock<std::mutex> take(const std::shared_ptr<_cl_command_queue>& queue);

    /// Waits for these kernels' launches in all queues. No other starts before the locks end.
    [[nodiscard]] static std::vector<std::unique_lock<std::mutex>>
    pause(const DeviceInfo& device, const std::set<std::string>& kernels);

private:
    std::mutex mutex_;
    std::weak_ptr<_cl_command_queue> last_queue_;
};

} // namespace cleat::detail
