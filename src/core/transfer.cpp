// Queue's transfers between the host and the device.
#include "base/status.hpp"
#include "base/units.hpp"
#include "core/access.hpp"
#include "core/block_transfer.hpp"
#include "core/memory.hpp"
#include "core/queue_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace cleat {
namespace detail {
namespace {

/// Up to this size, a write takes a private copy and does not wait for the commands before it.
constexpr std::size_t small_transfer = 256 << 10;

void require_same_size(std::string_view action, std::uint64_t source, std::uint64_t target,
                       std::size_t element_size) {
    if (source != target) {
        throw Error{ErrorKind::usage,
                    fmt::format("cannot {} {} into room for {}", action,
                                base::counted(source / element_size, "element"),
                                base::with_commas(target / element_size)),
                    "both sides need the same size: resize the host's range, or slice() the view"};
    }
}

bool goes_through_pinned_memory(const Queue& queue, std::size_t size) {
    return size > small_transfer && !queue.device().info().shares_host_memory;
}

void read_where_it_lies(QueueState& queue, const Region& source, std::span<std::byte> bytes) {
    cl_int status = CL_SUCCESS;
    void* mapped = queue.results().map(source, true, nullptr, status);
    queue.account().check(status, "download from the device");
    std::memcpy(bytes.data(), mapped, bytes.size());
    queue.results().release(source, mapped);
    queue.account().verify();
}

} // namespace

void fetch_bytes(const Queue& queue, const Region& source, std::span<std::byte> bytes) {
    QueueState& state = Access::state(queue);
    if (source.memory()->lies_on_host()) {
        read_where_it_lies(state, source, bytes);
    } else if (goes_through_pinned_memory(queue, bytes.size())) {
        download_in_blocks(queue, source, bytes);
    } else if (!queue.device().info().shares_host_memory) {
        // Even a few bytes arrive sooner in pinned memory.
        PinnedPool::Lease block{Access::state(queue.context()).pinned()};
        block.download(queue, source);
        std::memcpy(bytes.data(), block.bytes().data(), bytes.size());
        state.account().verify();
    } else {
        state.enqueue("download from the device", source, nullptr, [&](cl_event* event) {
            return driver().clEnqueueReadBuffer(queue.native(), source.native(), CL_TRUE, source.offset(),
                                                bytes.size(), bytes.data(), 0, nullptr, event);
        });
        state.account().verify();
    }
}

} // namespace detail

using detail::driver;
using detail::Use;

void Queue::write_bytes(const detail::Region& target, std::span<const std::byte> bytes,
                        std::size_t element_size) const {
    detail::require_same_size("write", bytes.size(), target.size(), element_size);
    detail::require_usable(*this, target, Use::write, "write to");
    const auto enqueue = [&](cl_bool blocking, const std::byte* source) {
        state_->enqueue("upload to the device", target, nullptr, [&](cl_event* event) {
            return driver().clEnqueueWriteBuffer(native(), target.native(), blocking, target.offset(),
                                                 bytes.size(), source, 0, nullptr, event);
        });
    };
    if (detail::goes_through_pinned_memory(*this, bytes.size())) {
        detail::upload_in_blocks(*this, bytes, target);
    } else if (bytes.size() > detail::small_transfer) {
        enqueue(CL_TRUE, bytes.data());
    } else if (!bytes.empty()) {
        auto copy = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
        enqueue(CL_FALSE, copy->data());
        state_->note_transfer(std::move(copy), bytes.size());
    }
}

void Queue::read_bytes(const detail::Region& source, std::span<std::byte> bytes,
                       std::size_t element_size) const {
    detail::require_same_size("read", source.size(), bytes.size(), element_size);
    detail::require_usable(*this, source, Use::read, "read");
    if (bytes.empty()) {
        return;
    }
    state_->faults().verify_after([&] { detail::fetch_bytes(*this, source, bytes); });
}

Event Queue::start_read(const detail::Region& source, std::shared_ptr<void> bytes) const {
    detail::require_usable(*this, source, Use::read, "read");
    if (source.size() == 0) {
        return {};
    }
    const auto faults = state_->faults().collect();
    Event event;
    state_->enqueue("download from the device", source, &event, [&](cl_event* transfer) {
        return driver().clEnqueueReadBuffer(native(), source.native(), CL_FALSE, source.offset(),
                                            source.size(), bytes.get(), 0, nullptr, transfer);
    });
    detail::Access::faults(event) = faults;
    state_->note_transfer(std::move(bytes), source.size());
    detail::check(driver().clFlush(native()), "download from the device");
    return event;
}

void Queue::copy_bytes(const detail::Region& source, const detail::Region& target,
                       std::size_t element_size) const {
    detail::require_same_size("copy", source.size(), target.size(), element_size);
    detail::require_usable(*this, source, Use::read, "copy from");
    detail::require_usable(*this, target, Use::write, "copy to");
    if (source.size() == 0) {
        return;
    }
    const auto [lower, upper] = std::minmax({source.offset(), target.offset()});
    if (source.native() == target.native() && upper - lower < source.size()) {
        throw Error{ErrorKind::usage,
                    fmt::format("cannot copy {} from index {} to index {} of one buffer: the two overlap",
                                base::counted(source.size() / element_size, "element"),
                                base::with_commas(source.offset() / element_size),
                                base::with_commas(target.offset() / element_size)),
                    "copy through a second buffer"};
    }
    const auto copy = [&](cl_event* event) {
        return driver().clEnqueueCopyBuffer(native(), source.native(), target.native(), source.offset(),
                                            target.offset(), source.size(), 0, nullptr, event);
    };
    state_->account().check(
        state_->enqueue(std::array{source.memory().get(), target.memory().get()}, nullptr, copy),
        "copy between buffers");
    state_->note_command();
}

std::shared_ptr<void> Queue::map_bytes(const detail::Region& region, bool writable) const {
    const Use use = writable ? Use::write : Use::read;
    detail::require_usable(*this, region, use, "map");
    if (region.size() == 0) {
        return nullptr;
    }
    void* bytes = nullptr;
    state_->enqueue("map a buffer", region, nullptr, [&](cl_event* event) {
        cl_int status = CL_SUCCESS;
        bytes = driver().clEnqueueMapBuffer(native(), region.native(), CL_TRUE,
                                            writable ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ,
                                            region.offset(), region.size(), 0, nullptr, event, &status);
        return status;
    });
    ++region.memory()->mappings(use);
    // The unmapping is waited for, so that any queue may use the buffer once the mapping has ended.
    const auto unmap = [queue = state_, memory = region.memory(), use](void* mapped) {
        if (detail::is_forked()) {
            return;
        }
        cl_int result =
            driver().clEnqueueUnmapMemObject(queue->native(), memory->native(), mapped, 0, nullptr, nullptr);
        if (result == CL_SUCCESS) {
            result = detail::drain(queue->native());
        }
        if (result == CL_SUCCESS) {
            --memory->mappings(use);
        } else {
            detail::warn("cannot unmap a buffer, which stays unusable: " + base::describe_status(result));
        }
    };
    std::shared_ptr<void> mapping{bytes, unmap};
    state_->account().verify();
    state_->faults().verify();
    return mapping;
}

} // namespace cleat
