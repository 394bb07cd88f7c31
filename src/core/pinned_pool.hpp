// Page-locked host memory, from which a GPU transfers many times faster than from ordinary memory.
#pragma once

#include "core/driver.hpp"

#include <cleat/event.hpp>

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

        /// Waits until no transfer uses the block.
        std::span<std::byte> bytes();

        /// Starts a transfer of the block's first `size` bytes.
        void upload(cl_command_queue queue, cl_mem target, std::uint64_t offset, std::size_t size);
        void download(cl_command_queue queue, cl_mem source, std::uint64_t offset, std::size_t size);

    private:
        PinnedPool& pool_;
        Block block_;
    };

    PinnedPool(cl_context context, cl_device_id device) : context_{context}, device_{device} {}
    PinnedPool(const PinnedPool&) = delete;
    PinnedPool& operator=(const PinnedPool&) = delete;
    ~PinnedPool();

private:
    Block take();

    cl_context context_;
    cl_device_id device_;
    std::mutex mutex_;
    Owned<cl_command_queue> mapping_queue_;
    std::deque<Block> free_;
};

} // namespace cleat::detail
