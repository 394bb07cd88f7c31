#include "core/pinned_pool.hpp"

#include "core/access.hpp"

namespace cleat::detail {

PinnedPool::Lease::~Lease() {
    const std::scoped_lock lock{pool_.mutex_};
    pool_.free_.push_back(std::move(block_));
}

std::span<std::byte> PinnedPool::Lease::bytes() {
    std::exchange(block_.transfer, {}).wait();
    return {block_.bytes, block_size};
}

void PinnedPool::Lease::upload(cl_command_queue queue, cl_mem target, std::uint64_t offset,
                               std::size_t size) {
    cl_event event = nullptr;
    check(driver().clEnqueueWriteBuffer(queue, target, CL_FALSE, offset, size, bytes().data(), 0, nullptr,
                                        &event),
          "upload to the device");
    block_.transfer = Access::event(event);
    check(driver().clFlush(queue), "upload to the device");
}

void PinnedPool::Lease::download(cl_command_queue queue, cl_mem source, std::uint64_t offset,
                                 std::size_t size) {
    cl_event event = nullptr;
    check(driver().clEnqueueReadBuffer(queue, source, CL_FALSE, offset, size, bytes().data(), 0, nullptr,
                                       &event),
          "download from the device");
    block_.transfer = Access::event(event);
    check(driver().clFlush(queue), "download from the device");
}

PinnedPool::~PinnedPool() {
    for (const Block& block : free_) {
        if (cl_event transfer = block.transfer.native()) {
            driver().clWaitForEvents(1, &transfer);
        }
        driver().clEnqueueUnmapMemObject(mapping_queue_.get(), block.buffer.get(), block.bytes, 0, nullptr,
                                         nullptr);
    }
    if (mapping_queue_) {
        driver().clFinish(mapping_queue_.get());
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
            mapping_queue_ = create(action, driver().clCreateCommandQueue, context_, device_,
                                    cl_command_queue_properties{});
        }
    }
    Block block{.buffer = create(action, driver().clCreateBuffer, context_,
                                 cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, block_size, nullptr)};
    cl_int status = CL_SUCCESS;
    block.bytes = static_cast<std::byte*>(driver().clEnqueueMapBuffer(
        mapping_queue_.get(), block.buffer.get(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, block_size, 0,
        nullptr, nullptr, &status));
    check(status, action);
    return block;
}

} // namespace cleat::detail
