#include "core/launch_history.hpp"

#include "core/argument_binding.hpp"
#include "core/grid_check.hpp"
#include "core/integers.hpp"

#include <cleat/queue.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace cleat::detail {

LaunchSize::LaunchSize(const Grid& grid, std::span<const Argument> arguments) {
    const auto add = [this](float measure) {
        count_ = std::min(count_ + 1, measures_.size());
        measures_[count_ - 1] = std::max({measures_[count_ - 1], measure, 1.0F});
    };
    add(static_cast<float>(volume(grid.items())));
    for (const Argument& argument : arguments) {
        const std::optional<ElementType> type = sole_element(argument.type);
        if (argument.kind != Argument::Kind::value || !type || traits_of(*type).is_floating) {
            continue;
        }
        for (std::size_t start = 0; start < argument.type.size; start += traits_of(*type).size) {
            const std::uint64_t bits = widened(static_cast<const std::byte*>(argument.value) + start, *type);
            add(traits_of(*type).is_signed ? std::abs(static_cast<float>(static_cast<std::int64_t>(bits)))
                                           : static_cast<float>(bits));
        }
    }
}

float LaunchSize::growth_over(const LaunchSize& timed) const {
    constexpr float most_growth = 4;
    float growth = 1;
    for (std::size_t index = 0; index < count_; ++index) {
        if (measures_[index] > most_growth * timed.measures_[index]) {
            return std::numeric_limits<float>::infinity();
        }
        if (measures_[index] > timed.measures_[index]) {
            growth *= measures_[index] / timed.measures_[index];
        }
    }
    return growth;
}

bool LaunchHistory::vouches_for(const Timed& timed, const LaunchSize& size) const {
    const float growth = size.growth_over(timed.size);
    return std::isfinite(growth) &&
           growth * static_cast<float>(timed.time.count()) <= static_cast<float>(budget_.count());
}

LaunchHistory::Plan LaunchHistory::plan(const LaunchSize& size, Clock::time_point now) {
    // One launch in each period is timed. After a pause, as a slow launch causes, several in a row are.
    constexpr std::chrono::milliseconds period{20};
    constexpr int most_in_a_row = 4;
    const std::scoped_lock lock{mutex_};
    if (launches_to_distrust_ > 0 ||
        std::ranges::none_of(short_launches_, [&](const Timed& timed) { return vouches_for(timed, size); })) {
        return Plan::slice;
    }
    if (now < next_timing_) {
        return Plan::run;
    }
    next_timing_ = std::max(next_timing_, now - (most_in_a_row - 1) * period) + period;
    return Plan::run_and_time;
}

void LaunchHistory::record(const LaunchSize& size, Clock::duration time, Plan ran_as) {
    constexpr int launches_to_regain_trust = 4;
    constexpr std::size_t most_kept = 16;
    const std::scoped_lock lock{mutex_};
    if (time > budget_) {
        if (std::erase_if(short_launches_, [&](const Timed& timed) { return vouches_for(timed, size); }) !=
            0) {
            launches_to_distrust_ = launches_to_regain_trust;
        }
        return;
    }
    if (ran_as == Plan::slice && launches_to_distrust_ > 0) {
        --launches_to_distrust_;
    }
    std::erase_if(short_launches_, [&](const Timed& timed) { return timed.size.growth_over(size) == 1; });
    const auto larger = std::ranges::find_if(
        short_launches_, [&](const Timed& timed) { return size.growth_over(timed.size) == 1; });
    if (larger != short_launches_.end()) {
        larger->time = std::max(larger->time, time);
        return;
    }
    if (short_launches_.size() == most_kept) {
        short_launches_.pop_back();
    }
    short_launches_.insert(short_launches_.begin(), {size, time});
}

std::shared_ptr<LaunchHistory> LaunchHistories::of(const std::string& program, const std::string& kernel) {
    // A program can generate any number of sources.
    constexpr std::size_t most_kernels = 4096;
    const std::scoped_lock lock{mutex_};
    if (histories_.size() > most_kernels) {
        histories_.clear();
    }
    std::shared_ptr<LaunchHistory>& history = histories_[{program, kernel}];
    if (!history) {
        history = std::make_shared<LaunchHistory>(Slicing{}.budget);
    }
    return history;
}

} // namespace cleat::detail
