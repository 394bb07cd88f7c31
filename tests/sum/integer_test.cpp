#include "reference.hpp"

namespace cleat::test {

class IntegerSums : public OnSumPath {
public:
    template <typename T>
    void expect_exact_for() {
        const auto any_values = [this](std::size_t count) {
            std::vector<T> values(count);
            std::ranges::generate(values, [this] { return static_cast<T>(random()); });
            return values;
        };
        for (const std::size_t count : edge_sizes<T>(false)) {
            expect_exact_sum(any_values(count));
            expect_exact_dot(any_values(count), any_values(count));
        }
        const std::vector lowest(70'000, std::numeric_limits<T>::min());
        const std::vector highest(70'000, std::numeric_limits<T>::max());
        for (const std::vector<T>& extremes : {lowest, highest}) {
            expect_exact_sum(extremes);
            expect_exact_dot(extremes, lowest);
            expect_exact_dot(extremes, highest);
        }
    }
};

INSTANTIATE_TEST_SUITE_P(On, IntegerSums,
                         testing::Values(SumPath{"Cpu", DeviceKind::cpu, true},
                                         SumPath{"Gpu", DeviceKind::gpu, true}),
                         testing::PrintToStringParamName());

TEST_P(IntegerSums, OfNarrowTypesMatchTheReference) {
    expect_exact_for<std::int8_t>();
    expect_exact_for<std::uint16_t>();
}

TEST_P(IntegerSums, Of32BitsMatchTheReference) {
    expect_exact_for<std::int32_t>();
    expect_exact_for<std::uint32_t>();
}

TEST_P(IntegerSums, Of64BitsMatchTheReference) {
    expect_exact_for<std::int64_t>();
    expect_exact_for<std::uint64_t>();
}

TEST(Integers, CompareAndConvert) {
    const Queue queue{Device::best()};
    const Integer below = sum(queue, queue.upload(std::array<std::int64_t, 2>{INT64_MIN, -1}));
    const std::array<Integer, 7> ascending{below, INT64_MIN, -1, 0, 1U, INT64_MAX, UINT64_MAX};
    for (std::size_t index = 1; index < ascending.size(); ++index) {
        EXPECT_LT(ascending[index - 1], ascending[index]);
    }
    EXPECT_EQ(ascending[1].to_int64(), INT64_MIN);
    EXPECT_EQ(ascending[5].to_int64(), INT64_MAX);
    EXPECT_EQ(below.to_double(), -0x1p63);
    EXPECT_EQ(Integer{(1LL << 53) + 3}.to_double(), 0x1p53 + 4);
    EXPECT_EQ(Integer{}, 0);
    EXPECT_THAT([&] { below.to_int64(); }, fails_with("-9223372036854775809 does not fit"));
}

} // namespace cleat::test
