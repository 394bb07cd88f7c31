#pragma once

#include "core/pinned_pool.hpp"
#include "core/scratch.hpp"
#include "flow/pipeline.hpp"

#include <deque>

namespace cleat::detail {

/// Whether a device can work on the array where it lies.
bool can_borrow(const DeviceInfo& device, const StreamedArray& array, std::size_t team_size);

/// One thread's way to a device: a queue, and for each array that cannot be borrowed, a buffer of `capacity`
/// elements. Where the device has its own memory, they pass through pinned blocks.
class Lane {
public:
    /// Queues and buffers are slow to make, so `owner`, the team's queue, keeps them from job to job.
    Lane(const Queue& owner, std::span<const StreamedArray> arrays, std::uint64_t capacity,
         std::size_t team_size);
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    ~Lane();

    const Queue& queue() const { return queue_; }

    /// Brings the piece's inputs to the device, calls `work`, and delivers the outputs.
    void process(const Portion& piece, const PieceWork& work);

private:
    bool borrows(std::size_t array) const {
        return can_borrow(queue_.device().info(), arrays_[array], team_size_);
    }
    bool is_staged(std::size_t array) const {
        return !borrows(array) && !queue_.device().info().shares_host_memory;
    }
    template <typename End>
    PinnedPool::Lease& block_for(std::size_t array, End StreamedArray::*end);
    Region load(std::size_t array, const Portion& piece);
    void fill(std::size_t array, const Portion& piece, std::span<std::byte> bytes) const;
    void deliver(std::span<const Region> regions, const Portion& piece);

    QueueState& owner_;
    std::span<const StreamedArray> arrays_;
    std::uint64_t capacity_;
    std::size_t team_size_;
    Queue queue_;
    std::deque<std::optional<Scratch>> buffers_;
    std::deque<PinnedPool::Lease> blocks_;
    bool in_mid_piece_ = false;
};

} // namespace cleat::detail
