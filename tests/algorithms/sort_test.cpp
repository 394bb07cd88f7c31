#include "samples.hpp"

#include <numeric>

namespace cleat::test {
namespace {

template <typename T>
bool sorts_before(T one, T other, const SortOptions& options) {
    if (std::isnan(one) || std::isnan(other)) {
        return !std::isnan(one);
    }
    return options.descending ? other < one : one < other;
}

class Sort : public OnPath {
protected:
    template <typename Key>
    void check_keys(const SortOptions& options) const {
        for_all_cases(&detail::Tuning::sort, detail::Traversal::stripes, sizeof(Key), [&](const Case& c) {
            std::vector values = any_values<Key>(c);
            const Guarded keys{queue(), values, c.offset};
            sort(queue(), keys.view(), options);
            std::ranges::stable_sort(values,
                                     [&](Key one, Key other) { return sorts_before(one, other, options); });
            return keys.holds(values);
        });
    }

    /// The values are the keys' first indexes, which shows any loss of stability.
    template <typename Key, typename Value>
    void check_pairs(const SortOptions& options) const {
        for_all_cases(&detail::Tuning::sort_by_key, detail::Traversal::stripes,
                      std::max(sizeof(Key), sizeof(Value)), [&](const Case& c) {
                          const std::vector unsorted = any_values<Key>(c);
                          std::vector<Value> order(c.size);
                          std::iota(order.begin(), order.end(), 0);
                          const Guarded keys{queue(), unsorted, c.offset};
                          const Guarded values{queue(), order, c.offset + 1};
                          sort_by_key(queue(), keys.view(), values.view(), options);

                          const auto key_at = [&](Value index) { return unsorted[index]; };
                          std::ranges::stable_sort(
                              order, [&](Key one, Key other) { return sorts_before(one, other, options); },
                              key_at);
                          std::vector<Key> sorted(c.size);
                          std::ranges::transform(order, sorted.begin(), key_at);
                          return keys.holds(sorted) && values.holds(order);
                      });
    }
};
ON_ALL_PATHS(Sort);

TEST_P(Sort, OrdersKeys) {
    check_keys<std::uint32_t>({});
    if (on_own_path()) {
        check_keys<float>({});
        check_keys<std::int64_t>({.descending = true});
    }
}

TEST_P(Sort, KeepsEqualKeysInTheirOrder) {
    if (GetParam() != Path::look_back) {
        check_pairs<double, std::uint32_t>({.descending = true});
    }
    if (GetParam() != Path::gpu) {
        check_pairs<std::int32_t, std::uint64_t>({});
    }
}

} // namespace
} // namespace cleat::test
