// A CPU device shares the host's cores and memory with the threads that feed a GPU, so the two together can
// be slower than one alone. Only trying tells.
#pragma once

#include <cstdint>

namespace cleat::detail {

/// The devices that get work.
enum class Lineup : std::uint8_t { all, cpus, gpus };

/// Indexes a second. Accelerators count as GPUs.
struct SideRates {
    double cpus = 0;
    double gpus = 0;
};

/// Tries all devices, then each side alone that could do better, and keeps the best.
class CoreContest {
public:
    Lineup lineup() const { return lineup_; }
    bool is_settled() const { return is_settled_; }

    /// Takes the rates under the present lineup, and goes on to the next. The second side is tried only if
    /// the job `can_afford_a_loss`.
    void report(SideRates rates, bool can_afford_a_loss);

private:
    bool is_settled_ = false;
    Lineup lineup_ = Lineup::all;
    SideRates hopes_; ///< the most that each untried side might reach alone
    Lineup best_ = Lineup::all;
    double best_rate_ = 0;
};

} // namespace cleat::detail
