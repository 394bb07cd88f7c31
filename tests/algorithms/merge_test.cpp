#include "samples.hpp"

namespace cleat::test {
namespace {

class Merge : public OnPath {
protected:
    /// Two sorted runs, one after the other.
    template <typename Key>
    static std::vector<Key> runs_of(const Case& c, std::size_t first_size, const SortOptions& options) {
        std::vector keys = any_values<Key>(c);
        const auto before = [&](Key one, Key other) { return sorts_before(one, other, options); };
        std::sort(keys.data(), keys.data() + first_size, before);
        std::sort(keys.data() + first_size, keys.data() + c.size, before);
        return keys;
    }

    void for_all(const std::function<bool(const Case&, std::size_t first_size)>& holds) const {
        for_all_cases(&detail::Tuning::merge_path, detail::Traversal::runs, sizeof(std::uint32_t),
                      [&](const Case& c) { return holds(c, c.size * ((c.seed + c.offset) % 5) / 4); });
    }
};
ON_ALL_PATHS(Merge);

TEST_P(Merge, GivesWhatAStableSortWould) {
    for_all([&](const Case& c, std::size_t first) {
        const std::vector keys = runs_of<double>(c, first, {});
        const Guarded both{queue(), keys, c.offset};
        const Guarded<double> merged{queue(), c.size, 1};
        merge(queue(), both.view().slice(0, first), both.view().slice(first, c.size - first), merged.view());
        return merged.holds(picked(keys, sorted_order(keys, {})));
    });
}

TEST_P(Merge, MovesValuesWithTheirKeys) {
    constexpr SortOptions options{.descending = true};
    for_all([&](const Case& c, std::size_t first) {
        const std::vector keys = runs_of<std::int16_t>(c, first, options);
        const std::vector values = Chaining::values({c.size, 0, UINT64_MAX, 1});
        const View<std::int16_t> all_keys = queue().upload(keys);
        const View<Chain> all_values = queue().upload(values);
        const Guarded<std::int16_t> merged_keys{queue(), c.size, 1};
        const Guarded<Chain> merged_values{queue(), c.size, 2};
        merge_by_key(queue(), all_keys.slice(0, first), all_values.slice(0, first),
                     all_keys.slice(first, c.size - first), all_values.slice(first, c.size - first),
                     merged_keys.view(), merged_values.view(), options);
        const std::vector order = sorted_order(keys, options);
        return merged_keys.holds(picked(keys, order)) && merged_values.holds(picked(values, order));
    });
}

TEST_P(Merge, FindsAnyKeyOutOfOrder) {
    std::vector<double> sorted(20'000);
    std::iota(sorted.begin(), sorted.end(), 0);
    const Buffer good = queue().upload(sorted);
    const Guarded<double> merged{queue(), 2 * sorted.size(), 1};
    const std::size_t tile =
        detail::TiledProgram{queue(), {}, {}, {&detail::Tuning::merge_path, detail::Traversal::runs, 4, 1}}
            .tile_size();
    for (const std::size_t place :
         {std::size_t{1}, tile / 2 - 1, tile / 2, tile / 2 + 1, tile, sorted.size() - 1}) {
        for (const double wrong : {-1.0, static_cast<double>(place) - 1.5}) {
            std::vector spoilt = sorted;
            spoilt[place] = wrong;
            const Buffer bad = queue().upload(spoilt);
            merge(queue(), wrong < 0 ? bad : good, wrong < 0 ? good : bad, merged.view());
            EXPECT_THAT([&] { queue().finish(); }, fails_with("merge: an input is not in ascending order"))
                << place;
        }
    }
    const Buffer noise = queue().upload(any_values<double>({sorted.size(), 0, UINT64_MAX, 1}));
    merge(queue(), noise, noise, merged.view());
    EXPECT_THAT([&] { queue().finish(); }, fails_with("not in ascending order"));
    EXPECT_TRUE(merged.holds(queue().download(merged.view())));
    EXPECT_THAT([&] { merge(queue(), good, good, noise); },
                fails_with("20,000 and 20,000 elements, but 'output' has 20,000"));
}

} // namespace
} // namespace cleat::test
