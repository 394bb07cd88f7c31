#include "check/rules/rules.hpp"

#include <fmt/format.h>

namespace cleat::check {
namespace {

class TinyLaunch final : public Rule {
public:
    explicit TinyLaunch(Model& model) : model_{model} {}

    void enqueued(const Command& command) override {
        constexpr std::uint64_t items_worth_grouping = 256;
        if (!command.launch) {
            return;
        }
        const Launch& launch = *command.launch;
        if (launch.work_items() == 1) {
            count_single(command);
            return;
        }
        ++wide_launches_;
        if (launch.local == Size3{1, 1, 1} && launch.work_items() >= items_worth_grouping) {
            advise(
                command, 1, "runs in work-groups of one work-item",
                "a GPU runs 32 or 64 work-items of a group in step, and the other lanes idle: pass a local "
                "size of 64 or more, or NULL to let the driver choose");
        }
    }

private:
    struct Streak {
        std::uint64_t launches = 0;
        std::uint64_t wide_launches_before = 0;
    };

    /// A single work-item between wide launches, as at the end of a reduction, is no loop of them.
    void count_single(const Command& command) {
        constexpr std::uint64_t enough = 100;
        Streak& streak = streaks_[command.enqueued_at];
        if (streak.wide_launches_before != wide_launches_) {
            streak = {0, wide_launches_};
        }
        if (++streak.launches >= enough) {
            advise(command, streak.launches == enough ? enough : 1,
                   "is launched in a loop with a single work-item",
                   "each launch costs microseconds and uses one lane of the device: launch once, with a "
                   "work-item "
                   "for each turn of the loop");
        }
    }

    void advise(const Command& command, std::uint64_t times, const char* fault, const char* help) {
        const Launch& launch = *command.launch;
        const auto describe = [&] {
            return Finding{.rule = RuleId::tiny_launch,
                           .severity = Severity::note,
                           .message = fmt::format("kernel '{}' {}", launch.kernel->name, fault),
                           .sites = {host_site("call", command.enqueued_at)},
                           .details = {{"launch", launch.describe()}},
                           .help = help,
                           .kernel = launch.kernel->name};
        };
        model_.reporter().report(
            finding_key(RuleId::tiny_launch, command.enqueued_at, launch.kernel->name, fault),
            std::cref(describe), times);
    }

    Model& model_;
    std::unordered_map<const Stack*, Streak> streaks_;
    std::uint64_t wide_launches_ = 0;
};

} // namespace

std::unique_ptr<Rule> make_tiny_launch_rule(Model& model) {
    return std::make_unique<TinyLaunch>(model);
}

} // namespace cleat::check
