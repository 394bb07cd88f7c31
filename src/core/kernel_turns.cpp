#include "core/kernel_turns.hpp"

#include "core/driver.hpp"
#include "core/platforms.hpp"

#include <map>

namespace cleat::detail {

KernelTurns* KernelTurns::of(const DeviceInfo& device, const std::string& kernel) {
    if (!is_pocl_before(6, device)) {
        return nullptr;
    }
    static std::mutex mutex;
    static auto& turns = *new std::map<std::string, KernelTurns>; // outlives any static Kernel
    const std::scoped_lock lock{mutex};
    return &turns[kernel];
}

std::unique_lock<std::mutex> KernelTurns::take(const std::shared_ptr<_cl_command_queue>& queue) {
    std::unique_lock lock{mutex_};
    if (const std::shared_ptr<_cl_command_queue> last = last_queue_.lock(); last != queue) {
        if (last) {
            // A lasting failure is that queue's to report.
            check_cleanup(drain(last.get()), "wait for another queue");
        }
        last_queue_ = queue;
    }
    return lock;
}

/// The order of a set keeps two threads from waiting for each other's locks.
std::vector<std::unique_lock<std::mutex>> KernelTurns::pause(const DeviceInfo& device,
                                                             const std::set<std::string>& kernels) {
    std::vector<std::unique_lock<std::mutex>> locks;
    for (const std::string& kernel : kernels) {
        if (KernelTurns* turns = of(device, kernel)) {
            locks.push_back(turns->take(nullptr));
        }
    }
    return locks;
}

} // namespace cleat::detail
