// Makes up a table of sales, and finds each shop's number of sales, its takings and its median sale, and then
// the three shops with the highest takings.
#include <cleat/cleat.hpp>

#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <vector>

struct Sale {
    std::uint16_t shop;
    std::uint8_t items;
    std::uint32_t cents_each;
};
CLEAT_STRUCT(Sale, shop, items, cents_each);

struct Summary {
    std::uint16_t shop;
    std::uint32_t sales;
    std::uint64_t takings;
    std::uint32_t median;

    bool operator==(const Summary& other) const = default;
};
CLEAT_STRUCT(Summary, shop, sales, takings, median);

namespace {

std::vector<Summary> best_on_host(const std::vector<Sale>& sales, std::size_t count) {
    std::map<std::uint16_t, std::vector<std::uint32_t>> amounts_by_shop;
    for (const Sale& sale : sales) {
        amounts_by_shop[sale.shop].push_back(sale.items * sale.cents_each);
    }
    std::vector<Summary> summaries;
    for (auto& [shop, amounts] : amounts_by_shop) {
        std::ranges::sort(amounts);
        summaries.push_back({shop, static_cast<std::uint32_t>(amounts.size()),
                             std::accumulate(amounts.begin(), amounts.end(), std::uint64_t{0}),
                             amounts[amounts.size() / 2]});
    }
    std::ranges::stable_sort(summaries, std::greater{}, &Summary::takings);
    summaries.resize(count);
    return summaries;
}

} // namespace

int main() try {
    constexpr std::size_t most_shops = 500;
    const cleat::Queue queue{cleat::Device::best()};
    const cleat::Buffer<Sale> sales{queue, 100'000};
    cleat::assign(queue, sales,
                  cleat::Lazy<Sale>{"(Sale){random_below(1, i, 1 + random_below(2, i, shops)), "
                                    "1 + random_below(3, i, 9), 500 * exp(random_normal(4, i))}"}
                      .with("shops", most_shops));

    // Each shop becomes a segment of the table.
    cleat::sort_by<std::uint16_t>(queue, sales, "x.shop");
    const cleat::Buffer<std::uint16_t> shops{queue, most_shops};
    const cleat::Buffer<std::uint32_t> lengths{queue, most_shops};
    const std::uint64_t groups = cleat::run_lengths(
        queue, cleat::Lazy<std::uint16_t>{"sales[i].shop"}.with("sales", sales), shops, lengths);
    const cleat::Buffer<std::uint32_t> offsets{queue, groups + 1};
    cleat::inclusive_scan(
        queue, cleat::Lazy<std::uint32_t>{"i == 0 ? 0 : lengths[i - 1]"}.with("lengths", lengths), offsets);

    const cleat::Buffer<std::uint32_t> amounts{queue, sales.size()};
    const cleat::Buffer<std::uint64_t> takings{queue, groups};
    cleat::transform(queue, sales, amounts, "x.items * x.cents_each");
    cleat::reduce_segments(queue, cleat::Lazy<std::uint64_t>{"amounts[i]"}.with("amounts", amounts), offsets,
                           takings, 0);
    cleat::sort_segments(queue, amounts, offsets);

    const cleat::Buffer<std::uint64_t> highest{queue, 3};
    const cleat::Buffer<std::uint32_t> places{queue, 3};
    cleat::top_k(queue, takings, highest, places);
    const auto summaries =
        cleat::Lazy<Summary>{
            groups, "(Summary){shops[i], lengths[i], takings[i], amounts[offsets[i] + lengths[i] / 2]}"}
            .with("shops", shops)
            .with("lengths", lengths)
            .with("takings", takings)
            .with("amounts", amounts)
            .with("offsets", offsets);
    const cleat::Buffer<Summary> best{queue, 3};
    cleat::gather(queue, summaries, places, best);

    const std::vector found = queue.download(best);
    for (const Summary& summary : found) {
        std::printf("shop %3u: %5u sales, %.2f in all, median %.2f\n", summary.shop, summary.sales,
                    static_cast<double>(summary.takings) / 100, summary.median / 100.0);
    }
    return found == best_on_host(queue.download(sales), found.size()) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
