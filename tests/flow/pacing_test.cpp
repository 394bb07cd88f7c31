// Whole jobs in simulated time.
#include "flow/pacing.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace cleat::detail {
namespace {

struct SimulatedDevice {
    double rate; ///< indexes a second
    bool on_host_cores = false;
    std::uint64_t width = 1; ///< a smaller piece takes as long
};

struct SimulatedJob {
    double seconds = 0;
    std::vector<std::uint64_t> shares;
};

SimulatedJob simulate(const std::vector<SimulatedDevice>& devices, std::uint64_t count, std::uint64_t grain) {
    constexpr double latency = 50e-6;
    std::vector<WorkerPlan> plans;
    plans.reserve(devices.size());
    for (std::size_t index = 0; index < devices.size(); ++index) {
        plans.push_back({index, devices[index].on_host_cores, grain});
    }
    Pacing pacing{plans};
    SimulatedJob job{.shares = std::vector<std::uint64_t>(devices.size())};
    std::vector<double> free_at(devices.size());
    std::vector<std::uint64_t> piece(devices.size());
    const auto seconds_for = [&](std::size_t index) {
        return latency +
               static_cast<double>(std::max(piece[index], devices[index].width)) / devices[index].rate;
    };
    while (count > 0) {
        const auto index = static_cast<std::size_t>(std::ranges::min_element(free_at) - free_at.begin());
        if (piece[index] != 0) {
            pacing.finished(index, piece[index], seconds_for(index));
        }
        piece[index] = std::min(count, pacing.next_size(index, count));
        free_at[index] += piece[index] == 0 ? 0.005 : seconds_for(index);
        job.seconds = piece[index] == 0 ? job.seconds : std::max(job.seconds, free_at[index]);
        job.shares[index] += piece[index];
        count -= piece[index];
    }
    return job;
}

constexpr std::uint64_t billion = 1'000'000'000;

} // namespace

TEST(Pacing, LetsDevicesOfAnySpeedsEndTogether) {
    for (const double slow : {1e9, 3e8, 1e7, 1e5}) {
        const SimulatedJob job = simulate({{1e9}, {slow}}, billion, 1024);
        EXPECT_LT(job.seconds, 1.02 * 1e9 / (1e9 + slow)) << slow;
    }
}

TEST(Pacing, KeepsTheLastPieceFromADeviceThatWouldEndLate) {
    // One piece takes the slow device 0.3 s.
    const SimulatedJob job = simulate({{1e9}, {1e6}}, billion, 300'000);
    EXPECT_LT(job.seconds, 1.02);
    EXPECT_GT(job.shares[1], 0);
}

TEST(Pacing, FillsAGpuWhoseWorkItemsRunLong) {
    // Any piece takes the GPU 50 ms or more, and it needs 64 grains to be full.
    const SimulatedJob job = simulate({{1e6, false, 50'000}, {2e4, true}}, 10'000'000, 800);
    EXPECT_LT(job.seconds, 10.5);
}

TEST(Pacing, RestsACpuThatWouldOnlyBeInTheWay) {
    EXPECT_LT(simulate({{1e9, true}, {2e8, true}}, billion, 1024).shares[1], billion / 100);
    EXPECT_GT(simulate({{1e9, true}, {9e8, true}}, billion, 1024).shares[1], billion / 3);
    EXPECT_LT(simulate({{1e9}, {1e7, true}}, billion, 1024).shares[1], billion / 1000);
    EXPECT_GT(simulate({{1e9}, {2e8, true}}, billion, 1024).shares[1], billion / 10);
}

} // namespace cleat::detail
