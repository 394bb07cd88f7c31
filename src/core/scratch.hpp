// Temporary device memory. A GPU takes longer to allocate it than to run most algorithms, and a CPU faults
// its pages in, so each queue keeps some for the next call.
#pragma once

#include <cleat/buffer.hpp>

#include <deque>
#include <mutex>

namespace cleat::detail {

/// Buffers that one queue's commands have used. The queue runs in order, so later commands may reuse them.
class ScratchPool {
public:
    /// A buffer of `size` bytes or somewhat more, or an empty region if there is none.
    Region take(std::uint64_t size);

    /// Drops the oldest buffers until the rest are few, and fit in `budget` bytes.
    void keep(Region buffer, std::uint64_t budget);

    void clear();

private:
    std::mutex mutex_;
    std::deque<Region> buffers_;
};

/// Bytes with no values yet, for the commands that `queue` is given while this object lives.
class Scratch {
public:
    Scratch(const Queue& queue, std::uint64_t size);
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const Region& region() const { return region_; }

private:
    const Queue& queue_;
    Region region_;
};

} // namespace cleat::detail
