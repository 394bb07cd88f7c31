#include "samples.hpp"

#include <cfloat>

namespace cleat::test {
namespace {

using testing::ElementsAre;

class DeviceValues : public OnPath {};
ON_BOTH_PATHS(DeviceValues);

TEST_P(DeviceValues, TakeEachResultAndFeedTheNextCall) {
    const Buffer values = queue().upload(std::vector{4, 9, 9, -2, 7});
    const Guarded<int> numbers{queue(), 4, 1};
    reduce(queue(), values, 100, "a + b", DeviceValue{numbers.view(), 0});
    minimum(queue(), values, DeviceValue{numbers.view(), 1});
    maximum(queue(), values, DeviceValue{numbers.view(), 2});
    nth_element(queue(), values, 2, DeviceValue{numbers.view(), 3});
    EXPECT_TRUE(numbers.holds({127, -2, 9, 7}));

    const Guarded<std::uint64_t> counts{queue(), 9, 2};
    const auto count = [&](int index) { return DeviceValue{counts.view(), index}; };
    const Buffer<int> out{queue(), 5};
    const Buffer<int> other{queue(), 5};
    const Expression is_high = Expression{"x >= median"}.with("median", DeviceValue{numbers.view(), 3});
    argmin(queue(), values, count(0));
    argmax(queue(), values, count(1));
    count_if(queue(), values, is_high, count(2));
    unique(queue(), values, out, count(3));
    run_lengths(queue(), values, out, other, count(4));
    reduce_by_key(queue(), values, values, out, other, "a + b", count(5));
    copy_if(queue(), values, out, is_high, count(6));
    partition(queue(), values, out, is_high, count(7));
    copy_if(queue(), View<int>{}, out, is_high, count(8));
    EXPECT_TRUE(counts.holds({3, 1, 3, 4, 4, 4, 3, 3, 0}));
    EXPECT_THAT(queue().download(out), ElementsAre(9, 9, 7, 4, -2));
}

TEST_P(DeviceValues, ReportAShortOutputAtTheNextWait) {
    const Guarded<int> output{queue(), 2, 1};
    const DeviceValue<std::uint64_t> count{queue()};
    unique(queue(), queue().upload(std::vector{1, 2, 2, 3}), output.view(), count);
    EXPECT_THAT([&] { return count.get(queue()); },
                fails_with("unique: 'unique_keys' has room for 2, but the result has 3"));
    EXPECT_TRUE(output.holds({1, 2}));
}

TEST_P(DeviceValues, HoldTheSumThatTheHostWouldGet) {
    const DeviceValue<double> result{queue()};
    std::vector<std::vector<double>> arrays{{},
                                            {1, 0x1p-53},
                                            {1 + 0x1p-52, 0x1p-53},
                                            {-1, -0x1p-53, -0x1p-900},
                                            {3, -3},
                                            {0x1p64, -0x1p-64},
                                            {DBL_MAX, 0x1p970},
                                            {-DBL_MAX, -0x1p969},
                                            {0x1p-1074, 0x1p-1070},
                                            {-HUGE_VAL, 1},
                                            {HUGE_VAL, 1},
                                            {HUGE_VAL, -HUGE_VAL}};
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        arrays.push_back(any_values<double>({seed % 5 + 1, 0, UINT64_MAX, seed}));
    }
    for (const std::vector<double>& array : arrays) {
        const Buffer values = queue().upload(array);
        sum(queue(), values, result);
        EXPECT_TRUE(same_bits<double>({result.get(queue())}, {sum(queue(), values)}))
            << testing::PrintToString(array);
        dot(queue(), values, values, result);
        EXPECT_TRUE(same_bits<double>({result.get(queue())}, {dot(queue(), values, values)}))
            << testing::PrintToString(array);
    }
}

TEST_P(DeviceValues, RoundASumOnceToAFloat) {
    const auto rounded = [&](const std::vector<double>& terms) {
        const DeviceValue<float> result{queue()};
        sum(queue(), queue().upload(terms), result);
        return result.get(queue());
    };
    EXPECT_EQ(rounded({1, 0x1p-24}), 1.0F);
    EXPECT_EQ(rounded({1, 0x1p-24, 0x1p-200}), 1 + 0x1p-23F); // by way of a double, this would be 1
    EXPECT_EQ(rounded({-0x1p-150, -0x1p-300}), -0x1p-149F);
    EXPECT_EQ(rounded({0x1p-150}), 0.0F);
    EXPECT_EQ(rounded({FLT_MAX, 0x1p103}), INFINITY);
    EXPECT_EQ(rounded({-DBL_MAX}), -INFINITY);
    EXPECT_TRUE(std::isnan(rounded({NAN})));
}

TEST_P(DeviceValues, HoldAnIntegerSumOrSaySo) {
    const auto total = [&]<typename Result>(Result, const std::vector<std::int64_t>& terms) {
        const DeviceValue<Result> result{queue()};
        sum(queue(), queue().upload(terms), result);
        return result.get(queue());
    };
    EXPECT_EQ(total(std::int64_t{}, {INT64_MAX, 5, -6}), INT64_MAX - 1);
    EXPECT_EQ(total(std::int64_t{}, {INT64_MIN + 1, -1}), INT64_MIN);
    EXPECT_EQ(total(std::uint64_t{}, {INT64_MAX, INT64_MAX, 1}), UINT64_MAX);
    EXPECT_EQ(total(double{}, {INT64_MIN, INT64_MIN, INT64_MIN}), -0x3p63);
    EXPECT_THAT(
        [&] {
            total(std::int64_t{}, {INT64_MAX, 1});
        },
        fails_with("sum: the total does not fit in int64"));
    EXPECT_THAT([&] { total(std::int64_t{}, {INT64_MIN, INT64_MIN}); }, fails_with("does not fit"));
    EXPECT_THAT([&] { total(std::uint64_t{}, {-1}); }, fails_with("does not fit in uint64"));
}

} // namespace
} // namespace cleat::test
