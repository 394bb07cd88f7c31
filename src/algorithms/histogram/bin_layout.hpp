// What integer_bins.cl and float_bins.cl need to know about a histogram's bins.
#pragma once

#include "algorithms/common/user_function.hpp"

#include <cstddef>
#include <vector>

namespace cleat::detail {

struct BinLayout {
    PackedValues values{};
    std::vector<std::byte> edges; ///< for floats, the lower edge of each bin
};

/// Throws unless the bounds are finite, and `lower` is below `upper`.
BinLayout lay_out_bins(TypedValue lower, TypedValue upper, std::uint32_t bins);

} // namespace cleat::detail
