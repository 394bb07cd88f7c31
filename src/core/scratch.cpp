#include "core/scratch.hpp"

#include "core/access.hpp"
#include "core/queue_state.hpp"

#include <algorithm>
#include <numeric>

namespace cleat::detail {

Region ScratchPool::take(std::uint64_t size, std::string_view contents) {
    const std::scoped_lock lock{mutex_};
    // The newest is the likeliest to be in the device's cache.
    const auto fitting = std::find_if(kept_.rbegin(), kept_.rend(), [&](const Kept& kept) {
        return kept.contents == contents && !kept.bytes.memory()->is_mapped() &&
               (contents.empty() ? size <= kept.capacity && kept.capacity / 2 <= size
                                 : size == kept.bytes.size());
    });
    if (fitting == kept_.rend()) {
        return {};
    }
    Region bytes = fitting->bytes.whole().slice(0, size, 1);
    kept_.erase(std::next(fitting).base());
    return bytes;
}

void ScratchPool::keep(Region bytes, std::string contents, std::uint64_t budget) {
    constexpr std::size_t most_buffers = 48;
    const std::uint64_t capacity = bytes.whole().size();
    if (capacity == 0 || capacity > budget) {
        return;
    }
    const std::scoped_lock lock{mutex_};
    kept_.push_back({std::move(bytes), capacity, std::move(contents)});
    const auto add_capacity = [](std::uint64_t total, const Kept& kept) { return total + kept.capacity; };
    while (kept_.size() > most_buffers ||
           std::accumulate(kept_.begin(), kept_.end(), std::uint64_t{0}, add_capacity) > budget) {
        kept_.erase(kept_.begin());
    }
}

void ScratchPool::clear() {
    const std::scoped_lock lock{mutex_};
    kept_.clear();
}

Scratch::Scratch(const Queue& queue, std::uint64_t size, std::string_view contents)
    : queue_{queue}, region_{Access::state(queue).scratch().take(size, contents)}, is_filled_{
                                                                                       !contents.empty() &&
                                                                                       region_.size() != 0} {
    if (contents == for_the_host) {
        contents_ = contents;
        if (region_.size() == 0) {
            region_ = allocate_for_host(queue, size);
        }
    }
    if (region_.size() == 0 && !contents.empty()) {
        region_ = Access::state(queue).scratch().take(size, {});
    }
    if (region_.size() == 0) {
        region_ = Region{queue, size, 1};
    }
}

Scratch::~Scratch() {
    keep_for_later(queue_, std::move(region_), std::move(contents_));
}

void keep_for_later(const Queue& queue, Region bytes, std::string contents) {
    constexpr std::uint64_t share_of_memory = 16;
    Access::state(queue).scratch().keep(std::move(bytes), std::move(contents),
                                        queue.context().memory_limit() / share_of_memory);
}

} // namespace cleat::detail
