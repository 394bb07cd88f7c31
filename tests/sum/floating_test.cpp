#include "algorithms/sum/summation.hpp"
#include "reference.hpp"

#include <algorithm>
#include <cfloat>

namespace cleat::test {

class FloatingSums : public OnSumPath {
public:
    static constexpr double infinity = std::numeric_limits<double>::infinity();
    static constexpr double nan = std::numeric_limits<double>::quiet_NaN();

    /// Random signs and digits, with binary exponents in [lowest, highest].
    template <typename T>
    std::vector<T> scattered(std::size_t count, int lowest, int highest) {
        std::uniform_int_distribution<int> exponent{lowest, highest};
        std::vector<T> values(count);
        for (T& value : values) {
            const T digits = std::uniform_real_distribution<T>{1, 2}(random);
            value = std::ldexp(random() % 2 == 0 ? digits : -digits, exponent(random));
        }
        return values;
    }

    /// Runs of values on changing scales, from subnormal to the largest, with zeros between.
    template <typename T>
    std::vector<T> wandering(std::size_t count) {
        using Limits = std::numeric_limits<T>;
        std::vector<T> values;
        while (values.size() < count) {
            const int highest = std::uniform_int_distribution{Limits::min_exponent - Limits::digits,
                                                              Limits::max_exponent - 1}(random);
            const int spread = std::array{0, 10, 60, 200, 3000}.at(random() % 5);
            std::ranges::copy(scattered<T>(random() % (count / 3 + 2), highest - spread, highest),
                              std::back_inserter(values));
            values.resize(values.size() + random() % 20);
        }
        values.resize(count);
        return values;
    }

    /// Appends the negatives of the rounded sum, and of what it leaves, so that the lowest bits decide.
    void expect_exact_to_the_last_bits(std::vector<double> xs, std::vector<double> ys = {}) const {
        for (int round = 0; round < 4; ++round) {
            const std::string expected = reference(xs, ys);
            const double result =
                ys.empty() ? sum(queue, queue.upload(xs)) : dot(queue, queue.upload(xs), queue.upload(ys));
            ASSERT_EQ(spelled(result), expected) << xs.size() << " elements, round " << round;
            xs.push_back(-result);
            ys.resize(ys.empty() ? 0 : xs.size(), 1);
        }
    }

    /// The values alone, and hidden among enough zeros to fill whole tiles.
    void expect_sum(const std::vector<double>& values, double expected) {
        EXPECT_EQ(spelled(sum(queue, queue.upload(values))), spelled(expected));
        std::vector<double> padded = values;
        padded.resize(8192);
        std::shuffle(padded.begin(), padded.end(), random);
        EXPECT_EQ(spelled(sum(queue, queue.upload(padded))), spelled(expected));
    }

    void expect_dot(std::vector<double> xs, std::vector<double> ys, double expected) const {
        for (const std::size_t size : {xs.size(), std::size_t{8192}}) {
            xs.resize(size);
            ys.resize(size);
            EXPECT_EQ(spelled(dot(queue, queue.upload(xs), queue.upload(ys))), spelled(expected));
        }
    }
};

INSTANTIATE_TEST_SUITE_P(On, FloatingSums,
                         testing::Values(SumPath{"Cpu", DeviceKind::cpu, true},
                                         SumPath{"Gpu", DeviceKind::gpu, true},
                                         SumPath{"CpuWithoutDoubles", DeviceKind::cpu, false},
                                         SumPath{"GpuWithoutDoubles", DeviceKind::gpu, false}),
                         testing::PrintToStringParamName());

TEST_P(FloatingSums, RoundOnceToNearestEven) {
    expect_sum({1, 0x1p-53}, 1);
    expect_sum({1, 0x1p-53, DBL_TRUE_MIN}, 1 + 0x1p-52);
    expect_sum({1 + 0x1p-52, 0x1p-53}, 1 + 0x1p-51);
    expect_sum({-1, -0x1p-53, -0x1p-200}, -1 - 0x1p-52);
    expect_sum({2, -0x1p-54}, 2);
    expect_sum({1e100, 1, -1e100}, 1);
    expect_sum({DBL_MIN, -DBL_TRUE_MIN}, std::nextafter(DBL_MIN, 0));
    expect_sum({-0.0, -0.0}, 0.0);
}

TEST_P(FloatingSums, OverflowOnlyIfTheTrueSumDoes) {
    expect_sum({DBL_MAX, DBL_MAX, -DBL_MAX}, DBL_MAX);
    expect_sum({DBL_MAX, 0x1p970, -DBL_TRUE_MIN}, DBL_MAX);
    expect_sum({DBL_MAX, 0x1p970}, infinity);
    expect_sum(std::vector(5000, -DBL_MAX), -infinity);
    expect_dot({DBL_MAX, -DBL_MAX, 3}, {DBL_MAX, DBL_MAX, 1}, 3);
    expect_dot({DBL_MAX}, {DBL_MAX}, infinity);
}

TEST_P(FloatingSums, FollowIeeeOnInfinitiesAndNan) {
    expect_sum({1, infinity, -DBL_MAX}, infinity);
    expect_sum({-infinity, DBL_MAX, DBL_MAX}, -infinity);
    expect_sum({infinity, -infinity}, nan);
    expect_sum({1, nan, infinity}, nan);
    expect_dot({infinity, 1}, {-DBL_TRUE_MIN, 1}, -infinity);
    expect_dot({infinity}, {0}, nan);
    expect_dot({0}, {nan}, nan);
    expect_exact_sum(std::vector(5000, -HUGE_VALF));
}

TEST_P(FloatingSums, KeepProductsBelowTheSmallestDouble) {
    expect_dot({0x1p-600, 0x1p-600}, {0x1p-475, 0x1p-475}, DBL_TRUE_MIN);
    expect_dot({0x1p-600}, {0x1p-475}, 0);
    expect_dot({0x1p-600, DBL_TRUE_MIN}, {0x1p-475, DBL_TRUE_MIN}, DBL_TRUE_MIN);
    expect_dot({1 + 0x1p-52, -1 - 0x1p-51}, {1 + 0x1p-52, 1}, 0x1p-104);
}

TEST_P(FloatingSums, MatchTheReferenceAtEveryEdge) {
    for (const std::size_t count : edge_sizes<double>(false)) {
        expect_exact_to_the_last_bits(scattered<double>(count, -20, 20));
    }
    for (const std::size_t count : edge_sizes<double>(true)) {
        expect_exact_to_the_last_bits(scattered<double>(count, -20, 20), scattered<double>(count, -20, 20));
    }
    for (const std::size_t count : edge_sizes<float>(false)) {
        expect_exact_sum(scattered<float>(count, -150, -120));
        expect_exact_dot(scattered<float>(count, -20, 20), scattered<float>(count, -150, 127));
    }
}

TEST_P(FloatingSums, MatchTheReferenceOnAnyScale) {
    for (int trial = 0; trial < 25; ++trial) {
        SCOPED_TRACE(trial);
        const std::size_t count = random() % 20000;
        expect_exact_to_the_last_bits(wandering<double>(count));
        expect_exact_to_the_last_bits(wandering<double>(count), wandering<double>(count));
        expect_exact_sum(wandering<float>(count));
        expect_exact_dot(wandering<float>(count), wandering<float>(count));
    }
}

TEST_P(FloatingSums, LoseNoBitWhenEverythingElseCancels) {
    std::vector<double> values = wandering<double>(200'000);
    for (std::size_t index = 0; index < 200'000; ++index) {
        values.push_back(-values[index]);
    }
    values.push_back(DBL_TRUE_MIN);
    EXPECT_EQ(sum(queue, queue.upload(values)), DBL_TRUE_MIN);
    std::shuffle(values.begin(), values.end(), random);
    EXPECT_EQ(sum(queue, queue.upload(values)), DBL_TRUE_MIN);
}

TEST_P(FloatingSums, CountTheLastOf16777217Elements) {
    EXPECT_EQ(sum(queue, queue.upload(std::vector(16'777'217, 1.0F))), 16'777'217);
}

TEST_P(FloatingSums, StayExactWhenTheWindowIsFullOfItsLargestTerms) {
    // Work-groups take all they may. The small terms place its window, and the others just fit under its
    // top.
    detail::SumTuning tuning = detail::sum_tuning(queue.device().info(), sizeof(double), false);
    tuning.least_tiles = UINT32_MAX;
    const std::size_t tile = std::size_t{tuning.group_size} * tuning.lanes * tuning.steps;
    const detail::Summation summation{queue, std::array{detail::Operand{detail::ElementType::float64}},
                                      tuning};
    for (const double sign : {1, -1}) {
        std::vector<double> values(tile, 1);
        values.resize(tile * 300, sign * std::nextafter(2 << tuning.slack_bits, 0));
        values.push_back(-std::stod(reference(values)));
        EXPECT_EQ(spelled(summation(std::array{detail::region_of(queue.upload(values))}).to_double()),
                  reference(values));
    }
}

TEST_P(FloatingSums, StayExactWhenAGroupMakesAllTheDepositsThatItMay) {
    // Every digit of every deposit is as large as it can be, and none fits a window.
    detail::SumTuning tuning = detail::sum_tuning(queue.device().info(), sizeof(double), false);
    tuning.least_tiles = UINT32_MAX;
    const std::size_t tile = std::size_t{tuning.group_size} * tuning.lanes * tuning.steps;
    const detail::Summation summation{queue, std::array{detail::Operand{detail::ElementType::float64}},
                                      tuning};
    const auto values = queue.upload(std::vector(tile * 1024, DBL_MAX));
    detail::ExactSum total = summation(std::array{detail::region_of(values)});
    total += detail::Summation{queue, std::array{detail::Operand{detail::ElementType::float64}}}(
        std::array{detail::region_of(queue.upload(std::vector(tile * 1024, -DBL_MAX)))});
    EXPECT_EQ(total.to_double(), 0);
}

TEST_P(FloatingSums, TakeViewsAtAnyOffset) {
    const std::vector<double> values = scattered<double>(9000, -9, 9);
    const auto buffer = queue.upload(values);
    const std::vector<double> xs(values.begin() + 1, values.end() - 3);
    const std::vector<double> ys(values.begin() + 3, values.end() - 1);
    EXPECT_EQ(spelled(sum(queue, buffer.slice(1, xs.size()))), reference(xs));
    EXPECT_EQ(spelled(dot(queue, buffer.slice(1, xs.size()), buffer.slice(3, ys.size()))), reference(xs, ys));
    EXPECT_THAT([&] { dot(queue, buffer, buffer.slice(0, 5)); }, fails_with("9,000 and 5 elements"));
}

} // namespace cleat::test
