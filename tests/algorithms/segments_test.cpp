#include "samples.hpp"

namespace cleat::test {
namespace {

/// Segments that are tiny, long, mostly empty, or tiny around a huge one.
std::vector<std::uint32_t> offsets_for(const Case& c) {
    std::mt19937_64 random{c.seed + c.offset};
    const std::uint64_t kind = (c.seed + c.offset) % 5;
    std::vector<std::uint32_t> offsets(1 + random() % 3, 0);
    while (offsets.back() < c.size) {
        const bool is_huge = kind == 3 && offsets.size() == 40;
        const std::uint64_t most =
            std::array<std::uint64_t, 5>{20, 3000, 2, 6, 1UL << random() % 17}.at(kind);
        const std::uint64_t length = is_huge ? c.size * 4 / 5 : random() % (most + 1);
        offsets.push_back(
            static_cast<std::uint32_t>(std::min<std::uint64_t>(offsets.back() + length, c.size)));
    }
    offsets.resize(offsets.size() + random() % 3, offsets.back());
    return offsets;
}

class Segments : public OnPath {
protected:
    /// Each size with each kind of segments.
    void for_all(detail::TileShape detail::Tuning::*shape, std::size_t element_size,
                 const std::function<bool(const Case&, const std::vector<std::uint32_t>&)>& holds) const {
        for_all_cases(shape, detail::Traversal::runs, element_size,
                      [&](const Case& c) { return holds(c, offsets_for(c)); });
        for (std::uint64_t kind = 0; kind < 5; ++kind) {
            const Case c{110'000, 0, UINT64_MAX, kind};
            EXPECT_TRUE(holds(c, offsets_for(c))) << "for segments of kind " << kind;
        }
    }

    template <typename Operation>
    void check_totals() const {
        using T = typename Operation::Value;
        for_all(&detail::Tuning::scan_segments, sizeof(T),
                [&](const Case& c, const std::vector<std::uint32_t>& offsets) {
                    const std::vector<T> values = Operation::values(c);
                    const T initial = Operation::values({1, 0, UINT64_MAX, 5}).front();
                    std::vector<T> totals;
                    std::vector<T> inclusive(c.size);
                    std::vector<T> exclusive(c.size);
                    for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
                        const T* first = values.data() + offsets[segment];
                        const T* end = values.data() + offsets[segment + 1];
                        totals.push_back(std::accumulate(first, end, initial, Operation{}));
                        std::inclusive_scan(first, end, inclusive.data() + offsets[segment], Operation{});
                        std::exclusive_scan(first, end, exclusive.data() + offsets[segment], initial,
                                            Operation{});
                    }
                    const Guarded input{queue(), values, c.offset};
                    const Guarded bounds{queue(), offsets, 1};
                    const Guarded<T> reduced{queue(), totals.size(), 2};
                    const Guarded<T> scanned{queue(), c.size, c.offset};
                    reduce_segments(queue(), input.view(), bounds.view(), reduced.view(), initial,
                                    Operation::text);
                    inclusive_scan_segments(queue(), input.view(), bounds.view(), scanned.view(),
                                            Operation::text);
                    exclusive_scan_segments(queue(), input.view(), bounds.view(), input.view(), initial,
                                            Operation::text);
                    return reduced.holds(totals) && scanned.holds(inclusive) && input.holds(exclusive);
                });
    }

    template <typename Key>
    static std::vector<std::uint32_t> order_in_segments(const std::vector<Key>& keys,
                                                        const std::vector<std::uint32_t>& offsets,
                                                        const SortOptions& options) {
        std::vector<std::uint32_t> order;
        for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
            for (const std::uint32_t index : sorted_order<Key>(
                     {keys.data() + offsets[segment], keys.data() + offsets[segment + 1]}, options)) {
                order.push_back(offsets[segment] + index);
            }
        }
        return order;
    }
};
ON_ALL_PATHS(Segments);

TEST_P(Segments, AreReducedAndScannedInTheirOrder) {
    check_totals<Composition>();
}

TEST_P(Segments, MayEndAtTheEdgesOfTiles) {
    const detail::TiledProgram program{
        queue(), {}, {}, {&detail::Tuning::reduce_segments, detail::Traversal::runs, 4, UINT32_MAX}};
    const auto tile = static_cast<std::uint32_t>(program.tile_size());
    const std::vector values = Composition::values({60UL * tile, 0, UINT64_MAX, 1});
    std::vector<std::uint32_t> offsets{0};
    std::vector<std::uint32_t> expected;
    for (const std::uint32_t end : {0U, 3 * tile, 6 * tile - 1, 6 * tile, 6 * tile, 10 * tile + 1, 11 * tile,
                                    12 * tile, 30 * tile, 34 * tile - 1, 60 * tile}) {
        expected.push_back(
            std::accumulate(values.data() + offsets.back(), values.data() + end, 0x30005U, Composition{}));
        offsets.push_back(end);
    }
    const Guarded<std::uint32_t> totals{queue(), expected.size(), 2};
    reduce_segments(queue(), queue().upload(values), queue().upload(offsets), totals.view(), 0x30005U,
                    Composition::text);
    EXPECT_TRUE(totals.holds(expected));
}

TEST_P(Segments, TakeOtherElements) {
    if (GetParam() == Path::gpu) {
        check_totals<Addition<std::int16_t>>();
    } else {
        check_totals<Chaining>();
    }
}

TEST_P(Segments, AreSorted) {
    for_all(&detail::Tuning::sort_segments, 4, [&](const Case& c, const std::vector<std::uint32_t>& offsets) {
        const std::vector values = any_values<float>(c);
        const Guarded keys{queue(), values, c.offset};
        sort_segments(queue(), keys.view(), queue().upload(offsets));
        return keys.holds(picked(values, order_in_segments(values, offsets, {})));
    });
}

TEST_P(Segments, KeepEqualKeysInTheirOrder) {
    constexpr SortOptions options{.descending = true};
    for_all(&detail::Tuning::sort_segments, 4, [&](const Case& c, const std::vector<std::uint32_t>& offsets) {
        const std::vector unsorted = any_values<std::int8_t>(c);
        const std::vector chains = Chaining::values({c.size, 0, UINT64_MAX, 1});
        const Guarded keys{queue(), unsorted, c.offset};
        const Guarded values{queue(), chains, 1};
        sort_segments_by_key(queue(), keys.view(), values.view(), queue().upload(offsets), options);
        const std::vector order = order_in_segments(unsorted, offsets, options);
        return keys.holds(picked(unsorted, order)) && values.holds(picked(chains, order));
    });
}

TEST_P(Segments, MayBeTinyAroundAHugeOne) {
    const Case c{40'000, 0, UINT64_MAX, 3};
    const std::vector offsets = offsets_for(c);
    const std::vector values = any_values<float>(c);
    const Buffer bounds = queue().upload(offsets);
    const Buffer keys = queue().upload(values);
    sort_segments(queue(), keys, bounds);
    EXPECT_TRUE(same_bits(queue().download(keys), picked(values, order_in_segments(values, offsets, {}))));

    const Buffer<std::uint32_t> places{queue(), c.size};
    inclusive_scan_segments(queue(), Lazy<std::uint32_t>{"1"}, bounds, places);
    EXPECT_EQ(std::ranges::max(queue().download(places)), c.size * 4 / 5);
}

TEST_P(Segments, ReportWrongOffsetsAndStayInside) {
    const std::vector values = any_values<float>({30'000, 0, UINT64_MAX, 1});
    std::vector<std::int32_t> noise = any_values<std::int32_t>({5000, 0, UINT64_MAX, 2});
    std::ranges::transform(noise, noise.begin(), [](std::int32_t offset) { return offset % 40'000; });
    const std::vector<std::pair<std::vector<std::int32_t>, std::string>> wrong{
        {{1, 30'000}, "the first offset is 1, and not 0"},
        {{0, 9, 30'001}, "the last offset is 30,001, but the number of elements is 30,000"},
        {{0}, "the last offset is 0"},
        {{0, 20'000, 7, 30'000}, "the offsets fall to 7 at index 2"},
        {{0, -5, 30'000}, "the offsets fall to -5 at index 1"},
        {noise, "offset"}};
    for (const auto& [offsets, message] : wrong) {
        const Buffer bounds = queue().upload(offsets);
        const Guarded keys{queue(), values, 1};
        const Guarded<float> totals{queue(), offsets.size() - 1, 1};
        sort_segments(queue(), keys.view(), bounds);
        EXPECT_THAT([&] { queue().finish(); }, fails_with("sort_segments: ", message));
        EXPECT_TRUE(keys.holds(values));
        reduce_segments(queue(), keys.view(), bounds, totals.view(), 0);
        EXPECT_THAT([&] { queue().finish(); }, fails_with("reduce_segments: ", message));
        EXPECT_TRUE(totals.holds(queue().download(totals.view())));
    }
}

TEST(SegmentsOfRows, ComeFromALazyWithNoSize) {
    const Queue queue{Device::best()};
    const Buffer<int> rows{queue, 3};
    reduce_segments(queue, Lazy<int>{12, "i"}, Lazy<int>{"4 * i"}, rows, 0);
    EXPECT_THAT(queue.download(rows), testing::ElementsAre(6, 22, 38));
    EXPECT_THAT([&] { reduce_segments(queue, rows, View<int>{}, View<int>{}, 0); },
                fails_with("'offsets' is empty"));
    EXPECT_THAT(
        [&] {
            reduce_segments(queue, rows, Lazy<int>{2, "3 * i"}, View<int>{}, 0);
        },
        fails_with("'totals' has 0 elements, but 2 offsets make 1 segment"));
}

} // namespace
} // namespace cleat::test
