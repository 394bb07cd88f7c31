#pragma once

#include "core/driver.hpp"

#include <cleat/buffer.hpp>

#include <mutex>
#include <vector>

namespace cleat::detail {

/// Maps the few bytes in which one queue's kernels leave a result for the host.
///
/// On NVIDIA, unmapping in an idle queue adds a microsecond to a call. So a region stays mapped until the
/// next one is, when the device is busy anyway. Until then its Memory::is_mapped(), and no launch may have
/// it.
class ResultMapper {
public:
    explicit ResultMapper(std::shared_ptr<_cl_command_queue> queue) : queue_{std::move(queue)} {}
    ResultMapper(const ResultMapper&) = delete;
    ResultMapper& operator=(const ResultMapper&) = delete;
    ~ResultMapper();

    cl_command_queue queue() const { return queue_.get(); }

    /// Like clEnqueueMapBuffer, for reading.
    void* map(const Region& region, bool blocks, cl_event* event, cl_int& status);

    /// Comes once the bytes have been read.
    void release(Region region, void* bytes);

    /// Enqueues the unmapping of all that has been released.
    [[nodiscard]] cl_int unmap_released();

    /// Also waits for that, and only warns of a failure.
    void finish() noexcept;

private:
    struct Released {
        Region region;
        void* bytes;
    };

    std::shared_ptr<_cl_command_queue> queue_;
    std::mutex mutex_;
    std::vector<Released> released_;
};

} // namespace cleat::detail
