#include "samples.hpp"

namespace cleat::test {
namespace {

class TopK : public OnPath {
protected:
    template <typename T>
    void check(const TopOptions& options) const {
        for_all_cases(&detail::Tuning::top_k, detail::Traversal::runs, sizeof(T), [&](const Case& c) {
            const SortOptions direction{.descending = !options.lowest};
            const std::vector values = any_values<T>(c);
            std::vector order = sorted_order(values, direction);
            order.resize(std::min(c.size, c.offset % 2 == 0 ? c.seed % 50 : c.size >> c.seed % 4));
            const Guarded input{queue(), values, c.offset};
            const Guarded<T> output{queue(), order.size(), 1};
            const Guarded<std::uint32_t> indexes{queue(), order.size(), 2};
            top_k(queue(), input.view(), output.view(), indexes.view(), options);
            return output.holds(picked(values, order)) && indexes.holds(order) &&
                   (order.empty() ||
                    sorts_with(nth_element(queue(), input.view(), order.size() - 1, direction),
                               values[order.back()]));
        });
    }
};
ON_ALL_PATHS(TopK);

TEST_P(TopK, IsTheStartOfAStableSort) {
    check<float>({});
    if (on_own_path()) {
        check<std::int64_t>({.lowest = true});
        check<Half>({.lowest = true});
    } else if (GetParam() == Path::gpu) {
        check<std::int8_t>({});
    }
}

TEST_P(TopK, TakesTheEarliestOfEqualElements) {
    const Buffer<int> highest{queue(), 4};
    const Buffer<int> places{queue(), 4};
    top_k(queue(), Lazy<int>{30'000, "i == 25000 ? 9999 : i % 7000"}, highest, places);
    EXPECT_THAT(queue().download(highest), testing::ElementsAre(9999, 6999, 6999, 6999));
    EXPECT_THAT(queue().download(places), testing::ElementsAre(25'000, 6999, 13'999, 20'999));
}

TEST_P(TopK, RefusesMoreThanThereAre) {
    const Lazy<int> three{3, "i"};
    EXPECT_THAT(
        [&] {
            top_k(queue(), three, Buffer<int>{queue(), 4});
        },
        fails_with("4 elements, but 'input' has only 3"));
    EXPECT_THAT([&] { return nth_element(queue(), three, 3); },
                fails_with("'n' is 3, but 'input' has 3 elements"));
}

} // namespace
} // namespace cleat::test
