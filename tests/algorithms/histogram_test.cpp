#include "samples.hpp"

#include <numeric>

namespace cleat::test {
namespace {

__extension__ using Int128 = __int128;

class Histogram : public OnPath {
protected:
    template <typename T, typename Lower, typename Upper>
    bool counts_are(const std::vector<std::uint64_t>& expected, const std::vector<T>& values, Lower lower,
                    Upper upper, std::size_t offset = 0) const {
        const Guarded<std::uint64_t> counts{queue(), expected.size(), offset + 1};
        histogram(queue(), Guarded{queue(), values, offset}.view(), counts.view(), lower, upper);
        return counts.holds(expected);
    }

    /// Half of the values are moved to an edge, or next to one.
    template <std::integral T>
    void check_integers() const {
        for_all_cases(&detail::Tuning::histogram, detail::Traversal::stripes, sizeof(T), [&](const Case& c) {
            std::mt19937_64 random{c.seed};
            const auto one = static_cast<T>(random());
            const auto other = static_cast<T>(
                one ^ static_cast<T>(random() >> (64 - 8 * sizeof(T)) >> c.seed % (8 * sizeof(T)) | 1));
            const T lower = c.seed % 5 == 0 ? std::numeric_limits<T>::min() : std::min(one, other);
            const T upper = c.seed % 5 == 0 ? std::numeric_limits<T>::max() : std::max(one, other);
            const Int128 range = Int128{upper} - lower;
            const Int128 bins = 1 + random() % 1000;

            std::vector values = any_values<T>(c);
            std::vector<std::uint64_t> expected(static_cast<std::size_t>(bins));
            for (T& value : values) {
                if (random() % 2 == 0) {
                    value = static_cast<T>(lower + random() % (bins + 1) * range / bins + random() % 3 - 1);
                }
                if (lower <= value && value <= upper) {
                    ++expected[static_cast<std::size_t>(
                        std::min((Int128{value} - lower) * bins / range, bins - 1))];
                }
            }
            return counts_are(expected, values, lower, upper, c.offset);
        });
    }

    /// The edges need no rounding, and most values lie on one or next to one.
    template <std::floating_point T>
    void check_floats() const {
        for_all_cases(&detail::Tuning::histogram, detail::Traversal::stripes, sizeof(T), [&](const Case& c) {
            std::mt19937_64 random{c.seed};
            std::vector<T> edges(2 + random() % 500);
            const auto width = static_cast<T>(1 + random() % 99);
            const auto lower = static_cast<T>(random() % 20'000) - T{10'000.5};
            std::ranges::generate(edges,
                                  [&, next = lower]() mutable { return std::exchange(next, next + width); });

            std::vector values = any_values<T>(c);
            std::vector<std::uint64_t> expected(edges.size() - 1);
            for (T& value : values) {
                const T edge = edges[random() % edges.size()];
                value =
                    std::array{value, edge, std::nextafter(edge, T{-1e9}), edge + width / 3}.at(random() % 4);
                if (lower <= value && value <= edges.back()) {
                    ++expected[static_cast<std::size_t>(
                        std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1)];
                }
            }
            return counts_are(expected, values, lower, edges.back(), c.offset);
        });
    }
};
ON_BOTH_PATHS(Histogram);

TEST_P(Histogram, PlacesIntegersExactly) {
    check_integers<std::int32_t>();
    check_integers<std::uint64_t>();
    if (on_own_path()) {
        check_integers<std::uint32_t>();
        check_integers<std::int64_t>();
    }
}

TEST_P(Histogram, TakesNarrowIntegers) {
    std::vector<std::uint8_t> pixels(100'003);
    std::vector<std::uint64_t> expected(256);
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        pixels[index] = static_cast<std::uint8_t>(index * index / 7);
        ++expected[pixels[index]];
    }
    EXPECT_TRUE(counts_are<std::uint8_t>(expected, pixels, 0, 255, 3));
    EXPECT_TRUE(counts_are<std::int16_t>({2, 3}, {-32768, -300, -1, 0, 7, 300, 301}, -300, 300));
}

TEST_P(Histogram, TakesBoundsThatTheElementsCannotHold) {
    std::vector<std::uint8_t> bytes(256);
    std::iota(bytes.begin(), bytes.end(), 0);
    EXPECT_TRUE(counts_are({250, 6, 0, 0}, bytes, 0, 1000));
    EXPECT_TRUE(counts_are({64, 64, 64, 64}, bytes, 0, 256));
    EXPECT_TRUE(counts_are({0, 256}, bytes, -1e300, 1e300));
    EXPECT_TRUE(counts_are<std::int8_t>({2, 3}, {-128, -1, 0, 1, 127}, -128, 128));
    EXPECT_TRUE(counts_are<int>({1, 1, 1, 1}, {0, 1, 2, 3, 4, 5}, 0.5, 4.5));
    EXPECT_TRUE(counts_are<int>({0, 0}, {0, 1}, 0.25, 0.75));
    EXPECT_TRUE(counts_are<int>({0, 1, 0}, {0, 1, 2}, 1 - 1e-15, 1 + 1e-15));
    EXPECT_TRUE(counts_are<int>({0, 0}, {INT32_MAX, -1}, 1LL << 40, 1LL << 41));
    EXPECT_TRUE(counts_are<unsigned>({0, 2, 1}, {0, 9, 20, 21, UINT32_MAX}, -10, 20));
    EXPECT_TRUE(counts_are<unsigned>({1, 2}, {INT32_MAX, 1U << 31, UINT32_MAX}, 0, 1LL << 32));
    constexpr std::uint64_t third = UINT64_MAX / 3; // just below the first edge
    EXPECT_TRUE(counts_are<std::uint64_t>({1, 2, 2}, {third, third + 1, 2 * third, 2 * third + 1, UINT64_MAX},
                                          0, 0x1p64));
    EXPECT_TRUE(
        counts_are<std::int64_t>({2, 1}, {INT64_MIN, (1LL << 62) - 1, 1LL << 62}, INT64_MIN, UINT64_MAX));
}

TEST_P(Histogram, PlacesIntegersBetweenHalves) {
    for_all_cases(&detail::Tuning::histogram, detail::Traversal::stripes, sizeof(int), [&](const Case& c) {
        std::mt19937_64 random{c.seed};
        const auto lower = static_cast<std::int64_t>(random() % 2000) - 1000; // in halves
        const auto range = static_cast<std::int64_t>(1 + (random() >> (34 + c.seed % 30)));
        std::vector<std::uint64_t> expected(1 + random() % 300);
        const auto bins = static_cast<std::int64_t>(expected.size());
        std::vector<int> values(c.size);
        for (int& value : values) {
            const std::int64_t near_edge = lower + static_cast<std::int64_t>(random() % 301) * range / bins;
            value = static_cast<int>(near_edge / 2 + static_cast<std::int64_t>(random() % 3) - 1);
            if (const std::int64_t distance = 2 * std::int64_t{value} - lower;
                distance >= 0 && distance <= range) {
                ++expected[static_cast<std::size_t>(std::min(distance * bins / range, bins - 1))];
            }
        }
        return counts_are(expected, values, 0.5 * static_cast<double>(lower),
                          0.5 * static_cast<double>(lower + range), c.offset);
    });
}

TEST_P(Histogram, PlacesFloatsExactly) {
    check_floats<float>();
    if (on_own_path() && queue().device().info().has_doubles) {
        check_floats<double>();
    }
}

TEST_P(Histogram, TakesTheWidestAndTheNarrowestRangeOfFloats) {
    constexpr float most = std::numeric_limits<float>::max();
    EXPECT_TRUE(counts_are<float>({2, 3}, {-most, -1.0F, -0.0F, 1.0F, most, INFINITY, NAN}, -most, most));
    const float next = std::nextafter(1.0F, 2.0F);
    EXPECT_TRUE(counts_are<float>({0, 1, 1}, {1.0F, next, 2.0F}, 1.0F, next));
}

TEST_P(Histogram, TakesMoreBinsThanLocalMemoryHolds) {
    const auto bins = static_cast<int>(queue().device().info().local_memory / 4);
    std::vector<int> values(2 * static_cast<std::size_t>(bins) + 5);
    std::iota(values.begin(), values.end(), -3);
    EXPECT_TRUE(
        counts_are(std::vector<std::uint64_t>(static_cast<std::size_t>(bins), 2), values, 0, 2 * bins - 1));
}

} // namespace
} // namespace cleat::test
