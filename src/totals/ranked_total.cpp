#include "totals/ranked_total.hpp"

namespace cleat::totals {

std::optional<Total> total_over_ranks(const detail::Ranks& ranks, const std::function<Total()>& compute) {
    struct Part {
        detail::ExactSum sum;
        std::uint64_t count = 0;
    };
    Total total;
    const bool leads = ranks.run_together([&] {
        total = compute();
        const std::vector<Part> parts = ranks.exchange(Part{total.sum, total.count});
        for (const Part& part : std::span{parts}.subspan(1)) {
            total.sum += part.sum;
            total.count += part.count;
        }
    });
    return leads ? std::optional{std::move(total)} : std::nullopt;
}

} // namespace cleat::totals
