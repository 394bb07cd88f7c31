#include "samples.hpp"

#include <numeric>

namespace cleat::test {
namespace {

class Sort : public OnPath {
protected:
    /// While it lives, any number of keys is sorted in one way.
    detail::TuningOverride always(bool merging) {
        detail::Tuning tuning = detail::tuning_for(queue().device().info());
        tuning.merged_keys = merging ? 1U << 20 : 0;
        tuning.merge_ways = 7;
        merging_ = merging;
        return detail::TuningOverride{tuning};
    }

    void for_all(detail::TileShape detail::Tuning::*shape, std::size_t element_size,
                 const std::function<bool(const Case&)>& holds) const {
        for_all_cases(merging_ ? &detail::Tuning::merge : shape, detail::Traversal::stripes,
                      merging_ ? sizeof(std::uint32_t) : element_size, holds);
    }

    template <typename Key>
    void check_keys(const SortOptions& options) const {
        for_all(&detail::Tuning::sort, sizeof(Key), [&](const Case& c) {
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
        for_all(&detail::Tuning::sort_by_key, std::max(sizeof(Key), sizeof(Value)), [&](const Case& c) {
            const std::vector unsorted = any_values<Key>(c);
            std::vector<Value> order(c.size);
            std::iota(order.begin(), order.end(), 0);
            const Guarded keys{queue(), unsorted, c.offset};
            const Guarded values{queue(), order, c.offset + 1};
            sort_by_key(queue(), keys.view(), values.view(), options);

            const auto key_at = [&](Value index) { return unsorted[index]; };
            std::ranges::stable_sort(
                order, [&](Key one, Key other) { return sorts_before(one, other, options); }, key_at);
            std::vector<Key> sorted(c.size);
            std::ranges::transform(order, sorted.begin(), key_at);
            return keys.holds(sorted) && values.holds(order);
        });
    }

private:
    bool merging_ = false;
};
ON_ALL_PATHS(Sort);

TEST_P(Sort, OrdersKeys) {
    const auto by_digits = always(false);
    check_keys<std::uint32_t>({});
    if (on_own_path()) {
        check_keys<float>({});
        check_keys<std::int64_t>({.descending = true});
    }
}

TEST_P(Sort, KeepsEqualKeysInTheirOrder) {
    const auto by_digits = always(false);
    if (GetParam() != Path::look_back) {
        check_pairs<double, std::uint32_t>({.descending = true});
    }
    if (GetParam() != Path::gpu) {
        check_pairs<std::int32_t, std::uint64_t>({});
    }
}

TEST_P(Sort, MergesFewKeys) {
    if (GetParam() != Path::look_back) {
        const auto merging = always(true);
        check_keys<float>({});
        check_pairs<std::int64_t, std::uint32_t>({.descending = true});
    }
}

TEST_P(Sort, OrdersNarrowKeys) {
    const auto by_digits = always(false);
    check_pairs<std::int8_t, std::uint32_t>({});
    if (GetParam() != Path::gpu) {
        check_keys<Half>({.descending = true});
    } else {
        const auto merging = always(true);
        check_keys<std::int16_t>({});
    }
}

TEST_P(Sort, OrdersRecordsByAnExpression) {
    for (const std::size_t size : {0U, 1U, 700U, 40'001U}) {
        const std::vector chains = Chaining::values({size, 0, 300, size});
        std::vector<std::uint32_t> keys(size);
        std::ranges::transform(chains, keys.begin(), [](const Chain& chain) { return chain.matrix[0] % 7; });
        const Guarded records{queue(), chains, 3};
        sort_by<std::uint32_t>(queue(), records.view(), Expression{"x.matrix[0] % n"}.with("n", 7U));
        EXPECT_TRUE(records.holds(picked(chains, sorted_order(keys, {})))) << size;
    }
}

TEST_P(Sort, SkipsDigitsInWhichAllKeysAgree) {
    const auto by_digits = always(false);
    for (std::uint32_t varying = 0; varying < 16; ++varying) {
        const std::uint32_t mask = (varying * 0x204081U & 0x01010101U) * 0xffU; // a byte for each bit
        std::vector values = any_values<std::uint32_t>({9001, 0, UINT64_MAX, varying});
        for (std::uint32_t& value : values) {
            value = (value & mask) | (0x12345678U & ~mask);
        }
        values.back() ^= varying == 1 ? 1U << 30 : 0; // one key is enough to need a pass
        const Guarded keys{queue(), values, 1};
        sort(queue(), keys.view());
        std::ranges::sort(values);
        EXPECT_TRUE(keys.holds(values)) << "where the digits " << varying << " vary";
    }
}

} // namespace
} // namespace cleat::test
