#include "check/report/kernel_ledger.hpp"

#include "base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check {

bool KernelLedger::Use::is_compiling() const {
    return static_cast<std::int64_t>(process->counter(record.compilations)) > 0;
}

std::uint64_t KernelLedger::Use::unread_launches() const {
    const std::uint64_t made = process->counter(record.launches);
    return made - std::min(made, process->counter(record.results));
}

const char* KernelLedger::Use::last_activity(const UnendedLaunches& unended) const {
    const bool has_died = process->counter(exiting_counter) == 0;
    // A late callback can leave the count of compilations up after the results have come.
    if (is_compiling() && (process->counter(record.launches) == 0 || unread_launches() > 0 || has_died)) {
        return "the driver compiled it";
    }
    return has_died && unread_launches() > 0 && unended.is_running(*process, record.name) ? "it ran"
                                                                                          : nullptr;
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

std::vector<KernelOutcome> KernelLedger::outcomes(const UnendedLaunches& unended) const {
    // Where one kernel was seen at work, those that were queued around it are not to blame.
    std::set<const JournalReader*> explained;
    for (const auto& [key, entry] : kernels_) {
        for (const Use& use : entry.uses) {
            if (use.last_activity(unended) != nullptr) {
                explained.insert(use.process);
            }
        }
    }

    std::vector<KernelOutcome> outcomes;
    for (const auto& [key, entry] : kernels_) {
        KernelOutcome outcome{key.first, entry.unchecked};
        bool was_accepted = false;
        std::uint64_t launches = 0;
        std::uint64_t unread = 0;
        for (const Use& use : entry.uses) {
            launches += use.process->counter(use.record.launches);
            was_accepted = was_accepted || use.process->counter(use.record.accepted) != 0;
            if (const char* activity = use.last_activity(unended)) {
                outcome.unchecked.insert(fmt::format("the process ended while {} with its checks", activity));
                outcome.is_suspect = true;
            } else if (use.unread_launches() > 0) {
                unread += use.unread_launches();
                outcome.is_suspect = outcome.is_suspect || (use.process->counter(exiting_counter) == 0 &&
                                                            !explained.contains(use.process));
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
