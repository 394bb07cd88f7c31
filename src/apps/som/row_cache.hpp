#pragma once

#include "apps/som/problem.hpp"

#include <cleat/queue.hpp>

#include <map>

namespace cleat::som {

/// Brings batches of rows to a device. It keeps as many there as fit, and streams the others.
class RowCache {
public:
    /// It takes room for one batch at once. Without `keeps_rows` it never takes more.
    RowCache(const Queue& queue, const Problem& problem, std::uint64_t batch_rows, bool keeps_rows);

    /// The result lasts until the next call. Batches that start with the same row have to be the same.
    View<const Quad> fetch(RowRange batch);

private:
    /// None once the device is full.
    std::optional<View<Quad>> make_room(std::uint64_t quads);

    Queue queue_;
    const Problem& problem_;
    bool keeps_rows_;
    std::map<std::uint64_t, View<Quad>> kept_; ///< by their first row
    Buffer<Quad> passage_;
    std::optional<std::uint64_t> in_passage_;
    std::vector<Quad> host_;
};

} // namespace cleat::som
