// Page-locked host memory, from which a GPU transfers many times faster than from ordinary memory.
#pragma once

#include "core/memory_account.hpp"

#include <cleat/queue.hpp>

#include <deque>
#include <mutex>
#include <span>

namespace cleat::detail {

/// Blocks are slow to allocate, so a context keeps those that it has used.
class PinnedPool {
    struct Block {
        Owned<cl_mem> buffer;
        std::byte* bytes = nullptr;
        Event transfer;
    };

public:
    static constexpr std::size_t block_size = std::size_t{4} << 20;

    /// The use of one block. It may end while a transfer is pending: the next user waits for that.
    class Lease {
    public:
        explicit Lease(PinnedPool& pool) : pool_{pool}, block_{pool.take()} {}
        Lease(const Lease&) = delete;
        Lease& operator=(const Lease&) = delete;
        ~Lease();

        /// Whether bytes() would not wait.
        bool is_idle() const { return block_.transfer.done(); }

        /// Waits until no transfer uses the block.
        std::span<std::byte> bytes();

        /// Starts a transfer between a region and the start of the block. In one queue, it follows the
        /// transfer before it with no wait on the host.
        void upload(const Queue& queue, const Region& target);
        void download(const Queue& queue, const Region& source);

    private:
        template <typename Enqueue>
        void start_transfer(std::string_view action, Enqueue enqueue, const Queue& queue,
                            const Region& region);

        PinnedPool& pool_;
        Block block_;
        cl_command_queue last_queue_ = nullptr;
        Event earlier_; ///< a transfer before the block's last, in the same queue, which may yet have failed
    };

    PinnedPool(cl_context context, const MemoryAccount& account) : context_{context}, account_{account} {}
    PinnedPool(const PinnedPool&) = delete;
    PinnedPool& operator=(const PinnedPool&) = delete;
    ~PinnedPool();

private:
    Block take();

    cl_context context_;
    const MemoryAccount& account_;
    std::mutex mutex_;
    Owned<cl_command_queue> mapping_queue_;
    std::deque<Block> free_;
};

} // namespace cleat::detail
