#include "samples.hpp"

namespace cleat::test {
namespace {

class Search : public OnPath {
protected:
    template <typename Key, typename Index>
    void check(const SortOptions& options) const {
        for_all_cases(
            &detail::Tuning::search, detail::Traversal::stripes, sizeof(std::uint32_t), [&](const Case& c) {
                const std::vector keys = any_values<Key>(c);
                std::vector sorted = any_values<Key>({c.seed * 7 % 1001, 0, c.variety, c.seed});
                const auto before = [&](Key one, Key other) { return sorts_before(one, other, options); };
                std::sort(sorted.begin(), sorted.end(), before);
                std::vector<Index> lower;
                std::vector<Index> upper;
                for (const Key key : keys) {
                    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), key, before);
                    lower.push_back(static_cast<Index>(first - sorted.begin()));
                    upper.push_back(static_cast<Index>(end - sorted.begin()));
                }
                const Guarded haystack{queue(), sorted, 1};
                const Guarded needles{queue(), keys, c.offset};
                const Guarded<Index> places{queue(), c.size, 2};
                lower_bound(queue(), haystack.view(), needles.view(), places.view(), options);
                const bool is_lower_right = places.holds(lower);
                upper_bound(queue(), haystack.view(), needles.view(), places.view(), options);
                return is_lower_right && places.holds(upper);
            });
    }
};
ON_BOTH_PATHS(Search);

TEST_P(Search, FindsBothBounds) {
    check<float, std::uint32_t>({});
    check<std::int8_t, std::int64_t>({.descending = true});
}

TEST_P(Search, RefusesPlacesThatCannotHoldTheSize) {
    EXPECT_THAT(
        [&] {
            lower_bound(queue(), Lazy<int>{256, "i"}, Lazy<int>{"i"}, Buffer<std::uint8_t>{queue(), 1});
        },
        fails_with("'places' are uint8, which cannot hold 256"));
}

} // namespace
} // namespace cleat::test
