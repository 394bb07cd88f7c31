#pragma once

#include "check/report/report.hpp"
#include "check/report/unended_launches.hpp"

namespace cleat::check {

/// What became of each kernel, from the records and counters of all processes.
class KernelLedger {
public:
    void add(const JournalReader& process, KernelRecord kernel);
    void add(const UncheckedRecord& unchecked);

    /// Whether a driver is compiling a twin now.
    bool is_compiling() const;

    /// Once the program has ended. A launch whose results were not read leaves its kernel unchecked.
    std::vector<KernelOutcome> outcomes(const UnendedLaunches& unended) const;

private:
    struct Use {
        const JournalReader* process;
        KernelRecord record;

        bool is_compiling() const;
        std::uint64_t unread_launches() const;

        /// What the driver was seen to do with the twin when the process ended; null for nothing.
        const char* last_activity(const UnendedLaunches& unended) const;
    };

    struct Entry {
        std::vector<Use> uses;
        std::set<std::string> unchecked;
    };

    std::map<std::pair<std::string, std::string>, Entry> kernels_; ///< by name and program
};

} // namespace cleat::check
