#include "core/pinned_pool.hpp"

#include "core/access.hpp"
#include "core/queue_state.hpp"

namespace cleat::detail {

PinnedPool::Lease::~Lease() {
    const std::scoped_lock lock{pool_.mutex_};
    pool_.free_.push_back(std::move(block_));
}

std::span<std::byte> PinnedPool::Lease::bytes() {
    block_.transfer.wait();
    block_.transfer = {};
    std::exchange(earlier_, {}).wait();
    return {block_.bytes, block_size};
}

template <typename Enqueue>
void PinnedPool::Lease::start_transfer(std::string_view action, Enqueue enqueue, const Queue& queue,
                                       const Region& region) {
    if (std::exchange(last_queue_, queue.native()) != queue.native() || earlier_.native() != nullptr) {
        bytes();
    }
    earlier_ = block_.transfer;
    Access::state(queue).enqueue(action, region, &block_.transfer, [&](cl_event* event) {
        return enqueue(queue.native(), region.native(), CL_FALSE, region.offset(), region.size(),
                       block_.bytes, 0, nullptr, event);
    });
    check(driver().clFlush(queue.native()), action);
}

void PinnedPool::Lease::upload(const Queue& queue, const Region& target) {
    start_transfer("upload to the device", driver().clEnqueueWriteBuffer, queue, target);
}

void PinnedPool::Lease::download(const Queue& queue, const Region& source) {
    start_transfer("download from the device", driver().clEnqueueReadBuffer, queue, source);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first call of driver() can throw
PinnedPool::~PinnedPool() {
    constexpr const char* action = "release pinned host memory";
    if (is_forked()) {
        return;
    }
    for (const Block& block : free_) {
        if (cl_event transfer = block.transfer.native()) {
            check_cleanup(driver().clWaitForEvents(1, &transfer), action);
        }
        check_cleanup(driver().clEnqueueUnmapMemObject(mapping_queue_.get(), block.buffer.get(), block.bytes,
                                                       0, nullptr, nullptr),
                      action);
    }
    if (mapping_queue_) {
        check_cleanup(drain(mapping_queue_.get()), action);
    }
}

PinnedPool::Block PinnedPool::take() {
    constexpr std::string_view action = "allocate pinned host memory";
    {
        const std::scoped_lock lock{mutex_};
        if (!free_.empty()) {
            Block block = std::move(free_.front());
            free_.pop_front();
            return block;
        }
        if (!mapping_queue_) {
            mapping_queue_ = create(action, driver().clCreateCommandQueue, context_,
                                    account_.device().native(), cl_command_queue_properties{});
        }
    }
    Block block{.buffer = create(action, driver().clCreateBuffer, context_,
                                 cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, block_size, nullptr)};
    cl_int status = CL_SUCCESS;
    block.bytes = static_cast<std::byte*>(driver().clEnqueueMapBuffer(
        mapping_queue_.get(), block.buffer.get(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, block_size, 0,
        nullptr, nullptr, &status));
    account_.check(status, action);
    return block;
}

} // namespace cleat::detail
