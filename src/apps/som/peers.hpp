#pragma once

#include "apps/som/rows.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace cleat::som {

/// The processes that work on one map together. All make the same calls on the same rows, and each computes
/// on its share of them.
struct Peers {
    using Bytes = std::vector<std::byte>;

    std::uint64_t own = 0;
    std::uint64_t count = 1;
    /// Gives every process the bytes of all, in their order. A single process needs none.
    std::function<std::vector<Bytes>(std::span<const std::byte>)> exchange;

    RowRange share_of(std::uint64_t rows) const {
        return {rows * own / count, rows * (own + 1) / count - rows * own / count};
    }

    /// The values of all processes, one after the other.
    template <typename T>
    std::vector<T> gather(std::vector<T> values) const {
        if (count == 1) {
            return values;
        }
        const std::vector<Bytes> parts = exchange(std::as_bytes(std::span{values}));
        values.clear();
        for (const Bytes& part : parts) {
            const std::size_t filled = values.size();
            values.resize(filled + part.size() / sizeof(T));
            std::ranges::copy(part, std::as_writable_bytes(std::span{values}.subspan(filled)).begin());
        }
        return values;
    }
};

} // namespace cleat::som
