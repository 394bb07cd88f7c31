#pragma once

#include "totals/total.hpp"

namespace cleat::totals {

/// Calls `compute` on every rank, and adds up their parts. Rank 0 alone gets the total, or throws the first
/// rank's failure; the device shares in it are its own.
std::optional<Total> total_over_ranks(const detail::Ranks& ranks, const std::function<Total()>& compute);

} // namespace cleat::totals
