// How much work each worker gets, so that all end together and a slow one holds nobody up.
#pragma once

#include "flow/core_contest.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace cleat::detail {

/// What to expect of a device that stays closed unless the others fail, or are so slow that it would end the
/// job sooner.
struct Reserve {
    double start_seconds = 0;
    double rate = 0; ///< indexes a second; with 0, only a failure calls it
};

/// One thread that feeds one device.
struct WorkerPlan {
    std::size_t device = 0;     ///< its index in the team
    bool on_host_cores = false; ///< the device is a CPU
    std::uint64_t least = 1;    ///< pieces are multiples of this
    std::uint64_t most = UINT64_MAX;
    std::optional<Reserve> reserve;
};

/// Learns the workers' speeds from the pieces that they finish. It reads no clock and takes no lock. Only
/// finished() and leave() can give work to a worker that had to wait.
class Pacing {
public:
    explicit Pacing(const std::vector<WorkerPlan>& plans);

    /// False while the worker is in reserve.
    bool is_called(std::size_t worker) const { return workers_[worker].status != Status::in_reserve; }

    /// The size of the piece that the worker starts now, or 0 if the job ends sooner without it. Some worker
    /// always gets work. `remaining` is the work not yet handed out, if that is known.
    std::uint64_t next_size(std::size_t worker, std::optional<std::uint64_t> remaining);

    void finished(std::size_t worker, std::uint64_t size, double seconds);
    void leave(std::size_t worker);

private:
    enum class Status : std::uint8_t { in_reserve, present, gone };

    struct TimedWork {
        double size = 0;
        double seconds = 0;

        double rate() const { return seconds > 0 ? size / seconds : 0; }
    };

    struct Worker {
        WorkerPlan plan;
        Status status = Status::present;
        unsigned pieces = 0;
        TimedWork last;
        TimedWork recent; ///< a fading total, without the first piece's start-up
        /// The smallest piece that leaves no part of the device idle. None while a GPU's is being sought.
        std::optional<double> filling_size;

        bool is_busy = false;
        bool is_on_trial = false;   ///< its piece runs under the contest's lineup
        TimedWork trial;            ///< such pieces so far
        double overdue_seconds = 0; ///< in reserve: for how long the others have looked too slow
    };

    std::uint64_t size_for(const Worker& self) const;
    bool is_lined_up(const Worker& worker) const;
    double rate_of(const Worker& worker) const;
    double device_rate(std::size_t device) const;
    bool hinders_a_faster_device(const Worker& worker) const;
    bool lineup_is_at_work() const;

    static void seek_filling_size(Worker& self, const TimedWork& piece);
    void judge_trial();
    void start_trial();
    void call_reserves_if_overdue(double seconds);
    void call_reserves_if_alone();

    std::vector<Worker> workers_;
    CoreContest contest_;
    std::optional<std::uint64_t> remaining_;
};

} // namespace cleat::detail
