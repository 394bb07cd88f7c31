// The verdict of the rule leak, from the counts of live objects that each process keeps.
#pragma once

#include "check/protocol/journal.hpp"

namespace cleat::check {

struct LiveObjects {
    LiveObjects() = default;
    LiveObjects(const JournalReader& process, const CreationRecord& creation);

    /// Takes in another process's, or those of another path to the same line.
    void add(const LiveObjects& other);

    /// They were created over many rounds of device work.
    bool is_growing() const;

    /// So many that it is worth saying while the program might still release them.
    bool is_alarming() const;

    /// "200 buffers (3.13 MiB)".
    std::string describe(const std::string& noun) const;

    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::uint64_t rounds = 0;
};

Finding leak_finding(const CreationRecord& creation, const LiveObjects& live);

} // namespace cleat::check
