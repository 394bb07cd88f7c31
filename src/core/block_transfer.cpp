#include "core/block_transfer.hpp"

#include "core/access.hpp"
#include "core/context_state.hpp"
#include "core/parallel.hpp"
#include "core/streaming_copy.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>

namespace cleat::detail {
namespace {

/// The blocks of one large transfer, which several threads share: one cannot copy as fast as the bus
/// transfers.
///
/// They call the driver in turn. Once threads have met in NVIDIA's, every command takes 2 µs longer until the
/// program pauses.
class BlockTransfer {
public:
    BlockTransfer(const Queue& queue, std::size_t total)
        : queue_{queue}, total_{total}, blocks_{(total + PinnedPool::block_size - 1) /
                                                PinnedPool::block_size},
          threads_{std::min({blocks_, usable_cores(), most_threads})} {}

    void upload(std::span<const std::byte> bytes, const Region& target) {
        for_each_block([&](PinnedPool::Lease& block, std::size_t offset, std::size_t size) {
            std::memcpy(once_idle(block).data(), &bytes[offset], size);
            in_turn([&] { block.upload(queue_, target.slice(offset, size, 1)); });
        });
    }

    void download(const Region& source, std::span<std::byte> bytes) {
        for_each_block([&](PinnedPool::Lease& block, std::size_t offset, std::size_t size) {
            in_turn([&] { block.download(queue_, source.slice(offset, size, 1)); });
            copy_past_caches(once_idle(block).first(size), &bytes[offset]);
        });
    }

private:
    static constexpr std::size_t most_threads = 16;

    template <typename Call>
    std::invoke_result_t<Call> in_turn(Call call) {
        const std::scoped_lock lock{turn_};
        return call();
    }

    template <typename Move>
    void for_each_block(Move move) {
        std::atomic<std::size_t> next{0};
        run_in_parallel(threads_, [&](std::size_t) {
            PinnedPool::Lease block =
                in_turn([&] { return PinnedPool::Lease{Access::state(queue_.context()).pinned()}; });
            for (std::size_t index = next++; index < blocks_; index = next++) {
                const std::size_t offset = index * PinnedPool::block_size;
                move(block, offset, std::min(PinnedPool::block_size, total_ - offset));
            }
        });
    }

    /// Waiting in the driver would hold up the other threads.
    std::span<std::byte> once_idle(PinnedPool::Lease& block) {
        while (threads_ > 1 && !in_turn([&] { return block.is_idle(); })) {
            std::this_thread::sleep_for(std::chrono::microseconds{50});
        }
        return in_turn([&] { return block.bytes(); });
    }

    const Queue& queue_;
    std::size_t total_;
    std::size_t blocks_;
    std::size_t threads_;
    std::mutex turn_;
};

} // namespace

void upload_in_blocks(const Queue& queue, std::span<const std::byte> bytes, const Region& target) {
    BlockTransfer{queue, bytes.size()}.upload(bytes, target);
}

void download_in_blocks(const Queue& queue, const Region& source, std::span<std::byte> bytes) {
    BlockTransfer{queue, bytes.size()}.download(source, bytes);
}

} // namespace cleat::detail
