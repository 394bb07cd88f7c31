// How much work each worker gets, so that all end together and a slow one holds nobody up.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace cleat::detail {

/// One thread that feeds one device.
struct WorkerPlan {
    std::size_t device = 0;     ///< its index in the team
    bool on_host_cores = false; ///< the device is a CPU
    std::uint64_t least = 1;    ///< pieces are multiples of this
    std::uint64_t most = UINT64_MAX;
};

/// Learns the workers' speeds from the pieces that they finish. It reads no clock and takes no lock.
class Pacing {
public:
    explicit Pacing(const std::vector<WorkerPlan>& plans);

    /// The size of the worker's next piece, or 0 if the job ends sooner without it. The fastest worker
    /// never gets 0. `remaining` is the work not yet handed out, if that is known.
    std::uint64_t next_size(std::size_t worker, std::optional<std::uint64_t> remaining) const;

    void finished(std::size_t worker, std::uint64_t size, double seconds);
    void leave(std::size_t worker) { workers_[worker].present = false; }

private:
    struct Worker {
        WorkerPlan plan;
        bool present = true;
        unsigned pieces = 0;
        std::uint64_t last_size = 0;
        double last_seconds = 0;
        bool is_filling = true;  ///< a GPU that got faster with each larger piece so far
        double filling_size = 0; ///< smaller pieces leave part of it idle
        double timed_size = 0;   ///< with timed_seconds: a fading total, without the first piece's start-up
        double timed_seconds = 0;

        double rate() const { return present && timed_seconds > 0 ? timed_size / timed_seconds : 0; }
    };

    double device_rate(std::size_t device) const;
    bool hinders_a_faster_device(const Worker& worker) const;

    std::vector<Worker> workers_;
};

} // namespace cleat::detail
