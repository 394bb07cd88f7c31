// Which launches of a kernel are known to be short, so that a watchdog gives no reason to slice them.
#pragma once

#include <cleat/detail/argument.hpp>
#include <cleat/grid.hpp>

#include <chrono>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace cleat::detail {

/// What the host can see of a launch's work: its work-items, and the magnitudes of its integer arguments.
class LaunchSize {
public:
    LaunchSize(const Grid& grid, std::span<const Argument> arguments);

    /// The factors by which its measures exceed those of `timed`, multiplied. 1 if none does, and infinite if
    /// one is over four.
    float growth_over(const LaunchSize& timed) const;

private:
    /// Integers beyond these share the last place. A fixed size spares each launch an allocation.
    std::array<float, 24> measures_{};
    std::size_t count_ = 0;
};

class LaunchHistory {
public:
    using Clock = std::chrono::steady_clock;

    enum class Plan {
        run,
        run_and_time, ///< timing costs as much as a launch, so only some are timed
        slice
    };

    /// A launch is short if it takes no longer than `budget`.
    explicit LaunchHistory(Clock::duration budget) : budget_{budget} {}

    Clock::duration budget() const { return budget_; }
    Plan plan(const LaunchSize& size, Clock::time_point now);

    /// Takes the time of a launch that ran by the plan `ran_as`.
    void record(const LaunchSize& size, Clock::duration time, Plan ran_as);

private:
    struct Timed {
        LaunchSize size;
        Clock::duration time;
    };

    bool vouches_for(const Timed& timed, const LaunchSize& size) const;

    Clock::duration budget_;
    std::mutex mutex_;
    std::vector<Timed> short_launches_; ///< the newest first
    int launches_to_distrust_ = 0;      ///< after one that should have been short was slow
    Clock::time_point next_timing_;
};

/// The histories of a context's kernels. They outlast a Kernel and a Program, which callers often make anew.
class LaunchHistories {
public:
    std::shared_ptr<LaunchHistory> of(const std::string& program, const std::string& kernel);

private:
    std::mutex mutex_;
    std::map<std::pair<std::string, std::string>, std::shared_ptr<LaunchHistory>> histories_;
};

} // namespace cleat::detail
