#include "check/report/kernel_ledger.hpp"

#include "base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check {

bool KernelLedger::Use::is_compiling() const {
    return static_cast<std::int64_t>(process->counter(record.compilations)) > 0;
}

void KernelLedger::add(const JournalReader& process, KernelRecord kernel) {
    Entry& entry = kernels_[{kernel.name, kernel.program}];
    entry.uses.push_back({&process, std::move(kernel)});
}

void KernelLedger::add(const UncheckedRecord& unchecked) {
    kernels_[{unchecked.name, unchecked.program}].unchecked.insert(unchecked.reason);
}

bool KernelLedger::is_compiling() const {
    return std::ranges::any_of(kernels_, [](const auto& kernel) {
        return std::ranges::any_of(kernel.second.uses, &Use::is_compiling);
    });
}

std::vector<KernelOutcome> KernelLedger::outcomes() const {
    std::vector<KernelOutcome> outcomes;
    for (const auto& [key, entry] : kernels_) {
        KernelOutcome outcome{key.first, entry.unchecked};
        bool was_accepted = false;
        std::uint64_t launches = 0;
        std::uint64_t unread = 0;
        for (const Use& use : entry.uses) {
            const std::uint64_t made = use.process->counter(use.record.launches);
            const std::uint64_t lost = made - std::min(made, use.process->counter(use.record.results));
            launches += made;
            was_accepted = was_accepted || use.process->counter(use.record.accepted) != 0;
            // A late callback can leave the count of compilations up after the results have come.
            if (use.is_compiling() && (made == 0 || lost > 0 || use.process->counter(exiting_counter) == 0)) {
                outcome.unchecked.insert("the process ended while the driver compiled it with its checks");
                outcome.was_cut_short = true;
            } else if (lost > 0) {
                unread += lost;
                outcome.was_cut_short = outcome.was_cut_short || use.process->counter(exiting_counter) == 0;
            }
        }
        if (unread > 0) {
            const std::string which = launches == 1
                                          ? "its launch"
                                          : fmt::format("{} of its {} launches", base::with_commas(unread),
                                                        base::with_commas(launches));
            outcome.unchecked.insert(
                fmt::format("the process ended before the results of {} were read", which));
        }
        if (was_accepted || !outcome.unchecked.empty()) {
            outcomes.push_back(std::move(outcome));
        }
    }
    return outcomes;
}

} // namespace cleat::check
