#include "apps/som/row_cache.hpp"

#include <cstdio>

namespace cleat::som {

RowCache::RowCache(const Queue& queue, const Problem& problem, std::uint64_t batch_rows, bool keeps_rows)
    : queue_{queue}, problem_{problem}, keeps_rows_{keeps_rows}, passage_{queue, batch_rows * problem.quads} {
}

View<const Quad> RowCache::fetch(RowRange batch) {
    if (const auto found = kept_.find(batch.first); found != kept_.end()) {
        return found->second;
    }
    const View<Quad> passing = passage_.slice(0, batch.count * problem_.quads);
    if (in_passage_ == batch.first) {
        return passing;
    }
    host_.resize(passing.size());
    problem_.read(batch.first, host_);
    if (const std::optional<View<Quad>> room = in_passage_ ? make_room(host_.size()) : std::nullopt) {
        queue_.write(*room, host_);
        return kept_[batch.first] = *room;
    }
    queue_.write(passing, host_);
    in_passage_ = batch.first;
    return passing;
}

std::optional<View<Quad>> RowCache::make_room(std::uint64_t quads) {
    // The driver and other programs need some of the device's memory too.
    const Context& context = queue_.context();
    const std::uint64_t most = std::min(context.memory_limit(), context.device().info().memory / 4 * 3);
    if (keeps_rows_ && context.memory_in_use() + quads * sizeof(Quad) <= most) {
        try {
            return Buffer<Quad>{queue_, quads};
        } catch (const Error& error) {
            keeps_rows_ = false;
            if (error.status() != 0) { // the driver's refusal, and not a limit that was to be expected
                std::fprintf(stderr, "warning: the remaining rows are sent again in each epoch: %s\n",
                             error.what());
            }
        }
    }
    return std::nullopt;
}

} // namespace cleat::som
