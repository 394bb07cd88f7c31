// What ratio_bins.cl and table_bins.cl need to know about a histogram's bins.
#pragma once

#include "algorithms/common/launch_values.hpp"

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace cleat::detail {

struct BinLayout {
    ElementType arithmetic; ///< a ratio's DISTANCE, or a table's REAL
    PackedValues values{};
    std::function<std::vector<std::byte>()>
        edges; ///< makes the table, if there is one: each bin's lower edge
};

/// For elements of a 32-bit or 64-bit `type`. Gives nothing if no such element can be within the bounds.
/// Throws unless the bounds are finite, and `lower` is below `upper`.
std::optional<BinLayout> lay_out_bins(ElementType type, TypedValue lower, TypedValue upper,
                                      std::uint32_t bins);

} // namespace cleat::detail
