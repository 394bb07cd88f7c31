#include "samples.hpp"

namespace cleat::test {
namespace {

/// In stretches from one element to several tiles long.
template <typename Key>
std::vector<Key> repeating_keys(const Case& c) {
    std::vector keys = any_values<Key>(c);
    std::mt19937_64 random{c.seed};
    const std::uint64_t mean_length = std::uint64_t{1} << c.seed % 15;
    for (std::size_t i = 1; i < c.size; ++i) {
        keys[i] = random() % mean_length == 0 ? keys[i] : keys[i - 1];
    }
    return keys;
}

class ReduceByKey : public OnPath {
protected:
    template <typename Key, typename Operation, typename Value = typename Operation::Value>
    void check() const {
        for_all_cases(
            &detail::Tuning::reduce_by_key, detail::Traversal::runs, std::max(sizeof(Key), sizeof(Value)),
            [&](const Case& c) {
                const std::vector keys = repeating_keys<Key>(c);
                const std::vector values = Operation::values(c);
                std::vector<Key> firsts;
                std::vector<Value> expected;
                for (std::size_t i = 0; i < c.size; ++i) {
                    if (i > 0 &&
                        (keys[i] == keys[i - 1] || (std::isnan(keys[i]) && std::isnan(keys[i - 1])))) {
                        expected.back() = Operation{}(expected.back(), values[i]);
                    } else {
                        firsts.push_back(keys[i]);
                        expected.push_back(values[i]);
                    }
                }
                const Guarded<Key> unique_keys{queue(), firsts.size() + c.offset % 2, c.offset + 2};
                const Guarded<Value> totals{queue(), unique_keys.view().size(), c.offset + 3};
                const std::uint64_t count = reduce_by_key(queue(), Guarded{queue(), keys, c.offset}.view(),
                                                          Guarded{queue(), values, c.offset + 1}.view(),
                                                          unique_keys.view(), totals.view(), Operation::text);
                return count == firsts.size() && unique_keys.holds(firsts) && totals.holds(expected);
            });
    }
};
ON_ALL_PATHS(ReduceByKey);

TEST_P(ReduceByKey, TotalsEachStretchInItsOrder) {
    check<double, Composition>();
    check<std::int32_t, Addition<std::int64_t>>();
    if (on_own_path()) {
        check<std::uint64_t, Addition<float>>();
    }
}

TEST_P(ReduceByKey, StopsAtTheEndOfShortOutputs) {
    const Buffer keys = queue().upload(std::vector{4, 4, 9, 4, 1});
    const Buffer values = queue().upload(std::vector<std::int64_t>{1, 2, 3, 4, 5});
    const Guarded<int> unique_keys{queue(), 2, 1};
    const Guarded<std::int64_t> totals{queue(), 2, 1};
    EXPECT_THAT([&] { return reduce_by_key(queue(), keys, values, unique_keys.view(), totals.view()); },
                fails_with("reduce_by_key", "4 elements", "room for 2"));
    EXPECT_TRUE(unique_keys.holds({4, 9}));
    EXPECT_TRUE(totals.holds({3}));
}

} // namespace
} // namespace cleat::test
