// Whole jobs in simulated time.
#include "flow/pacing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cleat::detail {
namespace {

struct SimulatedDevice {
    double rate; ///< indexes a second, alone
    bool on_host_cores = false;
    std::uint64_t width = 1;  ///< a smaller piece takes as long
    double shared_speed = 1;  ///< the part of its rate that is left while a device of the other kind works
    std::size_t lanes = 1;    ///< workers, which share its rate
    double start_seconds = 0; ///< from being called to its first piece
    std::optional<Reserve> reserve;
    double stalls_at = INFINITY; ///< it stands still for 50 ms then
    double fails_at = INFINITY;
};

struct SimulatedJob {
    double seconds = 0;
    std::vector<std::uint64_t> shares;
    std::vector<bool> was_opened;
};

/// Does what the dispatcher does: a worker that gets no piece asks again only when another has finished or
/// left, and the job ends when every device that was opened is ready.
class Simulation {
public:
    Simulation(std::vector<SimulatedDevice> devices, std::uint64_t count, std::uint64_t grain)
        : devices_{std::move(devices)}, plans_{plans_for(devices_, grain)}, pacing_{plans_},
          lanes_(plans_.size()), remaining_{count}, job_{.shares =
                                                             std::vector<std::uint64_t>(devices_.size()),
                                                         .was_opened = std::vector<bool>(devices_.size())} {}

    SimulatedJob run() {
        for (bool has_news = true; remaining_ > 0 || has_pieces(); job_.seconds += tick) {
            for (std::size_t worker = 0; worker < lanes_.size(); ++worker) {
                start_piece(worker, has_news);
            }
            has_news = false;
            for (std::size_t worker = 0; worker < lanes_.size(); ++worker) {
                has_news |= advance(worker);
            }
            if (job_.seconds > 100) {
                ADD_FAILURE() << "the job is stuck with " << remaining_ << " indexes left";
                break;
            }
        }
        for (const Lane& lane : lanes_) {
            job_.seconds = std::max(job_.seconds, lane.ready_at.value_or(0));
        }
        return job_;
    }

private:
    static constexpr double tick = 50e-6; ///< also the latency of a piece

    struct Lane {
        std::optional<double> ready_at;
        bool waits = false;
        bool has_failed = false;
        std::uint64_t piece = 0;
        double started_at = 0;
        double work_left = 0;
    };

    static std::vector<WorkerPlan> plans_for(const std::vector<SimulatedDevice>& devices,
                                             std::uint64_t grain) {
        std::vector<WorkerPlan> plans;
        for (std::size_t index = 0; index < devices.size(); ++index) {
            const SimulatedDevice& device = devices[index];
            const std::uint64_t most = device.lanes > 2 ? grain : UINT64_MAX; // as for a stream to a GPU
            plans.insert(plans.end(), device.lanes,
                         {index, device.on_host_cores, grain, most, device.reserve});
        }
        return plans;
    }

    bool has_pieces() const {
        return std::ranges::any_of(lanes_, [](const Lane& lane) { return lane.piece != 0; });
    }

    void start_piece(std::size_t worker, bool has_news) {
        Lane& lane = lanes_[worker];
        const SimulatedDevice& device = devices_[plans_[worker].device];
        if (!lane.ready_at && pacing_.is_called(worker)) {
            lane.ready_at = job_.seconds + device.start_seconds;
            job_.was_opened[plans_[worker].device] = true;
        }
        if (lane.ready_at.value_or(INFINITY) > job_.seconds || lane.piece != 0 || lane.has_failed ||
            remaining_ == 0 || (lane.waits && !has_news)) {
            return;
        }
        lane.piece = std::min(remaining_, pacing_.next_size(worker, remaining_));
        lane.waits = lane.piece == 0;
        lane.started_at = job_.seconds;
        lane.work_left = static_cast<double>(std::max(lane.piece, device.width));
        remaining_ -= lane.piece;
    }

    double speed_of(std::size_t worker) const {
        const SimulatedDevice& device = devices_[plans_[worker].device];
        double own_lanes = 0;
        bool is_shared = false;
        for (std::size_t other = 0; other < lanes_.size(); ++other) {
            if (lanes_[other].piece != 0) {
                own_lanes += plans_[other].device == plans_[worker].device ? 1 : 0;
                is_shared |= plans_[other].on_host_cores != device.on_host_cores;
            }
        }
        const bool stalls = job_.seconds >= device.stalls_at && job_.seconds < device.stalls_at + 0.05;
        return stalls ? 0 : device.rate * (is_shared ? device.shared_speed : 1) / own_lanes;
    }

    /// True if the pacing was told something.
    bool advance(std::size_t worker) {
        Lane& lane = lanes_[worker];
        const std::size_t device = plans_[worker].device;
        if (lane.piece == 0) {
            return false;
        }
        if (job_.seconds >= devices_[device].fails_at) {
            lane.has_failed = true;
            remaining_ += std::exchange(lane.piece, 0);
            pacing_.leave(worker);
            return true;
        }
        lane.work_left -= speed_of(worker) * tick;
        if (lane.work_left > 0) {
            return false;
        }
        job_.shares[device] += lane.piece;
        pacing_.finished(worker, std::exchange(lane.piece, 0), job_.seconds + tick - lane.started_at);
        return true;
    }

    std::vector<SimulatedDevice> devices_;
    std::vector<WorkerPlan> plans_;
    Pacing pacing_;
    std::vector<Lane> lanes_;
    std::uint64_t remaining_;
    SimulatedJob job_;
};

SimulatedJob simulate(const std::vector<SimulatedDevice>& devices, std::uint64_t count, std::uint64_t grain) {
    return Simulation{devices, count, grain}.run();
}

double best_seconds_alone(const std::vector<SimulatedDevice>& devices, std::uint64_t count,
                          std::uint64_t grain) {
    double best = INFINITY;
    for (SimulatedDevice device : devices) {
        device.reserve.reset();
        if (static_cast<double>(count) / device.rate < 50) {
            best = std::min(best, simulate({device}, count, grain).seconds);
        }
    }
    return best;
}

constexpr std::uint64_t billion = 1'000'000'000;

/// Bytes of a file that is summed, in a stream's pieces.
constexpr std::uint64_t stream_piece = 4 << 20;

SimulatedDevice streaming_cpu(double rate) {
    return {.rate = rate, .on_host_cores = true, .shared_speed = 0.5, .lanes = 2, .start_seconds = 0.03};
}

SimulatedDevice streaming_gpu_in_reserve() {
    return {.rate = 28e9, .shared_speed = 0.5, .lanes = 8, .start_seconds = 0.33, .reserve = {{0.35, 25e9}}};
}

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

TEST(Pacing, StaysWithinATwentiethOfTheBestDeviceHoweverTheyHinderEachOther) {
    for (const double cpu_rate : {0.01, 0.08, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0, 1.25, 2.0, 3.0, 20.0}) {
        for (const auto& [gpu_speed, cpu_speed] :
             {std::pair{1.0, 1.0}, {0.75, 1.0}, {0.3, 1.0}, {0.5, 0.5}, {0.9, 0.5}, {0.4, 0.4}}) {
            const double scale = 1e9 / std::max(1.0, cpu_rate); // the best device takes a second
            const std::vector<SimulatedDevice> devices{
                {.rate = scale, .shared_speed = gpu_speed},
                {.rate = scale * cpu_rate, .on_host_cores = true, .shared_speed = cpu_speed}};
            EXPECT_LT(simulate(devices, billion, 100'000).seconds, 1.05)
                << cpu_rate << ' ' << gpu_speed << ' ' << cpu_speed;
        }
    }
}

TEST(Pacing, GainsFromACpuThatHindersNobody) {
    EXPECT_LT(simulate({{1e9}, {1e9, true}}, 2 * billion, 1024).seconds, 1.05);
    EXPECT_LT(simulate({{1e9}, {5e8, true}}, 30 * billion, 1024).seconds, 20.2);
}

TEST(Pacing, GivesTheWorkBackToARestingDeviceWhenTheOtherFails) {
    const SimulatedJob job =
        simulate({{.rate = 1e9, .shared_speed = 0.3, .fails_at = 0.5}, {3e8, true}}, billion, 1024);
    EXPECT_EQ(job.shares[0] + job.shares[1], billion);
    EXPECT_GT(job.shares[1], billion / 2);
}

TEST(Pacing, KeepsADeviceWhoseFirstPieceWouldOutlastTheJobInReserve) {
    // The Mandelbrot set: four of 4,096 rows take the CPU longer than all take the GPU.
    std::vector<SimulatedDevice> devices{{4096 / 2.5}, {4 / 3.3, true}};
    EXPECT_GT(simulate(devices, 4096, 4).seconds, 3.2);
    devices[1].reserve.emplace();
    const SimulatedJob job = simulate(devices, 4096, 4);
    EXPECT_LT(job.seconds, 1.01 * 2.5);
    EXPECT_FALSE(job.was_opened[1]);

    devices[0].fails_at = 2.49;
    EXPECT_GT(simulate(devices, 4096, 4).shares[1], 0);
}

TEST(Pacing, LeavesAGpuClosedWhileTheCpuEndsAStreamSooner) {
    for (const std::uint64_t bytes : {billion / 1'000'000, billion / 10, 8 * billion, 64 * billion}) {
        for (const double stall : {0.03, 0.031, 0.04, 0.1}) {
            SimulatedDevice cpu = streaming_cpu(40e9);
            cpu.stalls_at = stall;
            EXPECT_FALSE(simulate({cpu, streaming_gpu_in_reserve()}, bytes, stream_piece).was_opened[1])
                << bytes << ' ' << stall;
        }
    }
}

TEST(Pacing, CallsAGpuInTimeWhenTheCpuIsSlow) {
    for (const double cpu_rate : {0.5e9, 3e9, 9e9, 20e9}) {
        for (const std::uint64_t bytes : {billion / 100, billion / 10, billion, 3 * billion, 8 * billion}) {
            const std::vector devices{streaming_cpu(cpu_rate), streaming_gpu_in_reserve()};
            // The CPU's start, and the pieces that show it to be slow.
            EXPECT_LT(simulate(devices, bytes, stream_piece).seconds,
                      best_seconds_alone(devices, bytes, stream_piece) + 0.09)
                << cpu_rate << ' ' << bytes;
        }
    }
}

} // namespace cleat::detail
