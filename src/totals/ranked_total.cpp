#include "totals/ranked_total.hpp"

#include <fmt/format.h>

namespace cleat::totals {
namespace {

/// What one rank tells the others.
struct RankReport {
    detail::ExactSum sum;
    std::uint64_t count = 0;
    std::optional<std::uint64_t> shared_length;
    std::array<char, 2048> failure{}; ///< ends with a zero; empty on success
};

} // namespace

std::optional<Total> total_over_ranks(const detail::Ranks& ranks, const std::function<Total()>& compute) {
    if (ranks.count() == 1) {
        return compute();
    }
    // A rank that fails still takes part in the exchange, or the others would wait for it forever.
    Total total;
    RankReport own;
    try {
        total = compute();
        own = {total.sum, total.count, total.shared_length};
    } catch (const std::exception& error) {
        fmt::format_to_n(own.failure.data(), own.failure.size() - 1, "rank {}: {}", ranks.own(),
                         error.what());
    }
    const std::vector<RankReport> reports = ranks.exchange(own);
    if (ranks.own() != 0) {
        return std::nullopt;
    }
    for (std::size_t rank = 0; rank < reports.size(); ++rank) {
        const RankReport& report = reports[rank];
        if (report.failure.front() != '\0') {
            throw Error{report.failure.data()};
        }
        if (report.shared_length != own.shared_length) {
            throw Error{fmt::format("ranks 0 and {} see different inputs, of {} and {} elements", rank,
                                    own.shared_length.value_or(total.count),
                                    report.shared_length.value_or(0)),
                        "every machine needs the same files under the same names"};
        }
        if (rank != 0) {
            total.sum += report.sum;
            total.count += report.count;
        }
    }
    return total;
}

} // namespace cleat::totals
