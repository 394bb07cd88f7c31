#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace cleat::som {

/// The data: `count` rows of `features` values, of which NaN is a missing one.
struct Rows {
    std::string name; ///< for messages
    std::uint64_t count = 0;
    std::size_t features = 0;
    /// Fills the span with whole rows from `first` on. Several threads call it, in any order.
    std::function<void(std::uint64_t first, std::span<float>)> read;

    /// Rows in memory, which have to outlive the result.
    static Rows in_memory(std::span<const float> values, std::size_t features, std::string name = "the data");
};

/// A run of rows.
struct RowRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

} // namespace cleat::som
