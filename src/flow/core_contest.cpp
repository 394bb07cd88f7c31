#include "flow/core_contest.hpp"

namespace cleat::detail {

void CoreContest::report(SideRates rates, bool can_afford_a_loss) {
    // A GPU whose threads wait for a core loses more than a CPU that gives up some of its cores.
    constexpr SideRates most_gain_alone{.cpus = 2.2, .gpus = 4};

    if (const double rate = rates.cpus + rates.gpus; rate > best_rate_) {
        best_ = lineup_;
        best_rate_ = rate;
    }
    if (lineup_ == Lineup::all) {
        hopes_ = {most_gain_alone.cpus * rates.cpus, most_gain_alone.gpus * rates.gpus};
    }
    const bool tries_cpus = hopes_.cpus > hopes_.gpus;
    double& hope = tries_cpus ? hopes_.cpus : hopes_.gpus;
    is_settled_ = hope <= best_rate_ || (lineup_ != Lineup::all && !can_afford_a_loss);
    hope = 0;
    const Lineup side = tries_cpus ? Lineup::cpus : Lineup::gpus;
    lineup_ = is_settled_ ? best_ : side;
}

} // namespace cleat::detail
