#include "core/scratch.hpp"

#include "core/access.hpp"
#include "core/queue_state.hpp"

#include <algorithm>
#include <numeric>

namespace cleat::detail {

Region ScratchPool::take(std::uint64_t size) {
    const std::scoped_lock lock{mutex_};
    const auto fitting = std::ranges::find_if(
        buffers_, [&](const Region& buffer) { return size <= buffer.size() && buffer.size() / 2 <= size; });
    if (fitting == buffers_.end()) {
        return {};
    }
    Region buffer = std::move(*fitting);
    buffers_.erase(fitting);
    return buffer;
}

void ScratchPool::keep(Region buffer, std::uint64_t budget) {
    constexpr std::size_t most_buffers = 16;
    if (buffer.size() == 0 || buffer.size() > budget) {
        return;
    }
    const std::scoped_lock lock{mutex_};
    buffers_.push_back(std::move(buffer));
    const auto add_size = [](std::uint64_t total, const Region& kept) { return total + kept.size(); };
    while (buffers_.size() > most_buffers ||
           std::accumulate(buffers_.begin(), buffers_.end(), std::uint64_t{0}, add_size) > budget) {
        buffers_.pop_front();
    }
}

void ScratchPool::clear() {
    const std::scoped_lock lock{mutex_};
    buffers_.clear();
}

Scratch::Scratch(const Queue& queue, std::uint64_t size) : queue_{queue} {
    const Region kept = Access::state(queue).scratch().take(size);
    region_ = kept.size() != 0 ? kept.slice(0, size, 1) : Region{queue, size, 1};
}

Scratch::~Scratch() {
    constexpr std::uint64_t share_of_memory = 16;
    Access::state(queue_).scratch().keep(region_.whole(), queue_.context().memory_limit() / share_of_memory);
}

} // namespace cleat::detail
