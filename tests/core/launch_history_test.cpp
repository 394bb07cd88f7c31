#include "core/launch_history.hpp"

#include <gtest/gtest.h>

namespace cleat::test {

using namespace std::chrono_literals;

/// In simulated time.
class LaunchHistory : public testing::Test {
public:
    using Plan = detail::LaunchHistory::Plan;

    template <typename... Given>
    static detail::LaunchSize size_of(const Grid& grid, const Given&... given) {
        return {grid, std::array<detail::Argument, sizeof...(Given)>{detail::argument_of(given)...}};
    }

    template <typename... Given>
    bool slices(const Grid& grid, const Given&... given) {
        return history.plan(size_of(grid, given...), now) == Plan::slice;
    }

    detail::LaunchHistory history{200ms};
    detail::LaunchHistory::Clock::time_point now{1h};
};

TEST_F(LaunchHistory, VouchesForUpToFourTimesWhatWasTimed) {
    EXPECT_TRUE(slices(1000, 10, 1.0F));
    history.record(size_of(1000, 10, 1.0F), 1ms, Plan::slice);
    EXPECT_FALSE(slices(4000, 40, 1e9F));
    EXPECT_FALSE(slices(Grid(10, 10), std::int64_t{-40}, 1.0F));
    EXPECT_TRUE(slices(4001, 10, 1.0F));
    EXPECT_TRUE(slices(Grid(1000, 5), 10, 1.0F));
    EXPECT_TRUE(slices(1000, 41, 1.0F));
    EXPECT_TRUE(slices(1000, -41, 1.0F));
}

TEST_F(LaunchHistory, SeesEveryInteger) {
    struct Extent {
        int width;
        int height;
    };
    std::array<std::int16_t, 30> many{};
    history.record(size_of(1000, Extent{5, 5}, many), 0ms, Plan::slice);
    EXPECT_TRUE(slices(1000, Extent{5, 21}, many));
    for (std::int16_t& integer : many) {
        integer = 5;
        EXPECT_TRUE(slices(1000, Extent{5, 5}, many));
        integer = 4;
        EXPECT_FALSE(slices(1000, Extent{5, 5}, many));
    }
}

TEST_F(LaunchHistory, AllowsNoGrowthPastTheBudget) {
    history.record(size_of(1000, 10), 40ms, Plan::slice);
    EXPECT_FALSE(slices(2000, 20));
    EXPECT_TRUE(slices(3000, 20));
}

TEST_F(LaunchHistory, DoesNotCombineTwoLaunches) {
    history.record(size_of(1'000'000, 1), 1ms, Plan::slice);
    history.record(size_of(1000, 1000), 1ms, Plan::slice);
    EXPECT_FALSE(slices(1'000'000, 1));
    EXPECT_FALSE(slices(1000, 1000));
    EXPECT_TRUE(slices(1'000'000, 1000));
}

TEST_F(LaunchHistory, KeepsTheLargestSeedAmongManySmallerOnes) {
    for (unsigned seed = 1U << 31; seed != 0; seed /= 2) {
        history.record(size_of(1000, seed), 1ms, Plan::run_and_time);
    }
    EXPECT_FALSE(slices(1000, UINT32_MAX));
}

TEST_F(LaunchHistory, SlicesForAWhileAfterASurprise) {
    history.record(size_of(1000), 1ms, Plan::slice);
    history.record(size_of(1000), 201ms, Plan::run_and_time);
    for (int launch = 0; launch < 4; ++launch) {
        history.record(size_of(1000), 1ms, Plan::run_and_time); // one that was enqueued earlier
        EXPECT_TRUE(slices(1000));
        history.record(size_of(1000), 1ms, Plan::slice);
    }
    EXPECT_FALSE(slices(1000));
}

TEST_F(LaunchHistory, TrustsSmallLaunchesBesideALargeSlowOne) {
    history.record(size_of(1000), 1ms, Plan::slice);
    history.record(size_of(1'000'000), 1s, Plan::slice);
    EXPECT_FALSE(slices(1000));
    EXPECT_TRUE(slices(1'000'000));
}

TEST_F(LaunchHistory, TimesFewLaunchesOfABusyKernelAndAllOfARareOne) {
    history.record(size_of(1000), 1ms, Plan::slice);
    const auto timed_among = [&](int launches, std::chrono::microseconds gap) {
        int timed = 0;
        for (int launch = 0; launch < launches; ++launch, now += gap) {
            timed += history.plan(size_of(1000), now) == Plan::run_and_time ? 1 : 0;
        }
        return timed;
    };
    EXPECT_NEAR(timed_among(100'000, 10us), 54, 1);
    now += 1s;
    EXPECT_EQ(timed_among(100, 20ms), 100);
}

} // namespace cleat::test
