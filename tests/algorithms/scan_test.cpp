#include "samples.hpp"

#include <numeric>

namespace cleat::test {
namespace {

class Scan : public OnPath {
protected:
    template <typename Operation, typename T = typename Operation::Value>
    void check() const {
        for_all_cases(&detail::Tuning::scan, detail::Traversal::runs, sizeof(T), [&](const Case& c) {
            const std::vector values = Operation::values(c);
            const T initial = 0x30005;
            std::vector<T> inclusive(c.size);
            std::vector<T> exclusive(c.size);
            std::inclusive_scan(values.begin(), values.end(), inclusive.begin(), Operation{});
            std::exclusive_scan(values.begin(), values.end(), exclusive.begin(), initial, Operation{});

            const Guarded array{queue(), values, c.offset};
            const Guarded<T> output{queue(), c.size, c.offset + 1};
            inclusive_scan(queue(), array.view(), output.view(), Operation::text);
            exclusive_scan(queue(), array.view(), array.view(), initial, Operation::text);
            return output.holds(inclusive) && array.holds(exclusive);
        });
    }
};
ON_ALL_PATHS(Scan);

TEST_P(Scan, KeepsTheOrderOfItsOperands) {
    check<Composition>();
}

TEST_P(Scan, Adds) {
    check<Addition<std::int64_t>>();
    check<Addition<float>>();
}

TEST_P(Scan, RoundsTheSameWayEveryTime) {
    std::mt19937 random{1};
    std::vector<float> values(2'100'000);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution{-1.0F, 1.0F}(random); });
    const Buffer input = queue().upload(values);
    const Buffer<float> output{queue(), values.size()};
    inclusive_scan(queue(), input, output);
    const std::vector first = queue().download(output);
    EXPECT_NEAR(first.back(), std::accumulate(values.begin(), values.end(), 0.0), 0.1);
    for (int again = 0; again < 2; ++again) {
        inclusive_scan(queue(), input, output);
        EXPECT_TRUE(same_bits(queue().download(output), first));
    }
}

TEST_P(Scan, AddsNoZeroOfItsOwn) {
    const std::vector<float> zeros(50'000, -0.0F);
    const Buffer array = queue().upload(zeros);
    inclusive_scan(queue(), array, array);
    EXPECT_TRUE(same_bits(queue().download(array), zeros));
}

} // namespace
} // namespace cleat::test
