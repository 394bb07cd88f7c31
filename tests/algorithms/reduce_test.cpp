#include "samples.hpp"

#include <numeric>

namespace cleat::test {
namespace {

class Reduce : public OnPath {
protected:
    template <typename Operation, typename T = typename Operation::Value>
    void check_totals() const {
        for_all_cases(&detail::Tuning::reduce, detail::Traversal::runs, sizeof(T), [&](const Case& c) {
            const std::vector values = Operation::values(c);
            const Guarded input{queue(), values, c.offset};
            const T initial = 0x30005;
            return reduce(queue(), input.view(), initial, Operation::text) ==
                   std::accumulate(values.begin(), values.end(), initial, Operation{});
        });
    }

    template <typename T>
    void check_extreme(bool highest) const {
        for_all_cases(
            &detail::Tuning::extreme, detail::Traversal::stripes, std::max<std::size_t>(2, sizeof(T)),
            [&](Case c) {
                c.size = std::max<std::size_t>(c.size, 1);
                std::vector values = any_values<T>(c);
                const auto is_nan = [](T value) { return std::isnan(value); };
                if (c.offset % 4 != 1) {
                    std::ranges::replace_if(values, is_nan, T{1});
                }
                auto expected = std::ranges::find_if(values, is_nan);
                if (expected == values.end()) {
                    expected = highest ? std::ranges::max_element(values) : std::ranges::min_element(values);
                }
                const Guarded input{queue(), values, c.offset};
                const std::uint64_t index =
                    highest ? argmax(queue(), input.view()) : argmin(queue(), input.view());
                const T value = highest ? maximum(queue(), input.view()) : minimum(queue(), input.view());
                return values.begin() + static_cast<std::ptrdiff_t>(index) == expected &&
                       same_bits<T>({value}, {*expected});
            });
    }
};
ON_BOTH_PATHS(Reduce);

TEST_P(Reduce, KeepsTheOrderOfItsOperands) {
    check_totals<Composition>();
}

TEST_P(Reduce, AddsDoubles) {
    if (!queue().device().info().has_doubles) {
        GTEST_SKIP() << "the device has no doubles";
    }
    check_totals<Addition<double>>();
}

TEST_P(Reduce, FindsTheFirstExtremeOrNaN) {
    check_extreme<float>(false);
    check_extreme<std::int64_t>(true);
    if (on_own_path()) {
        check_extreme<std::uint32_t>(false);
        check_extreme<double>(true);
    }
}

TEST_P(Reduce, FindsTheExtremesOfNarrowIntegers) {
    std::vector<std::int8_t> samples(100'003, 5);
    samples[70'001] = samples[90'000] = -128;
    const Buffer<std::int8_t> buffer = queue().upload(samples);
    EXPECT_EQ(argmin(queue(), buffer.slice(1, 100'000)), 70'000U);
    EXPECT_EQ(minimum(queue(), buffer), -128);
    EXPECT_EQ(maximum(queue(), buffer.as<std::uint8_t>()), 128);
}

TEST_P(Reduce, FindsAnExtremeInTheLastElement) {
    std::vector<float> values(100'003, 0.0F);
    values.front() = -0.0F;
    EXPECT_EQ(argmin(queue(), queue().upload(values).slice(1, 5)), 0U);
    values.back() = -std::numeric_limits<float>::denorm_min();
    EXPECT_EQ(argmin(queue(), queue().upload(values)), values.size() - 1);
    EXPECT_EQ(argmin(queue(), queue().upload(std::vector{1.0F, 0.0F, -0.0F})), 1U);
}

} // namespace
} // namespace cleat::test
