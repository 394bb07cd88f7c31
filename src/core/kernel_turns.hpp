// PoCL before version 6 aborts the process when one kernel runs twice at once with grids of different sizes,
// even in different contexts or on different devices. There, a kernel runs in one queue at a time. That costs
// little, since one launch already has all the cores.
#pragma once

#include <cleat/device.hpp>

#include <mutex>

namespace cleat::detail {

class KernelTurns {
public:
    /// The turns of all kernels with this name; null where the driver needs none.
    static KernelTurns* of(const DeviceInfo& device, const std::string& kernel);

    /// Waits for the kernel's launches in any other queue. Enqueue the launch before the lock ends.
    [[nodiscard]] std::unique_lock<std::mutex> take(const std::shared_ptr<_cl_command_queue>& queue);

private:
    std::mutex mutex_;
    std::weak_ptr<_cl_command_queue> last_queue_;
};

} // namespace cleat::detail
