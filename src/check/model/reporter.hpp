#pragma once

#include "check/protocol/journal.hpp"

#include <functional>
#include <mutex>
#include <set>
#include <string_view>
#include <unordered_map>

namespace cleat::check {

/// Identifies a finding within the process, from a rule's name and whatever tells its sites apart: texts,
/// numbers and pointers.
template <typename... Parts>
std::uint64_t finding_key(std::string_view rule, const Parts&... parts) {
    std::uint64_t key = std::hash<std::string_view>{}(rule);
    ((key = (key ^ (key >> 29U) ^ std::hash<Parts>{}(parts)) * 0x9e3779b97f4a7c15), ...);
    return key;
}

/// Tells the cleat command what happens, at once, so that a crash loses nothing. Any thread may use it,
/// with or without the model's lock.
class Reporter {
public:
    explicit Reporter(const std::string& folder);

    /// Counts a finding `times` times. Only its first occurrence calls `describe`.
    void report(std::uint64_t key, const std::function<Finding()>& describe, std::uint64_t times = 1);

    /// Replaces the description of a finding if it has occurred just once.
    void revise(std::uint64_t key, const std::function<Finding()>& describe);

    /// Adds to what the report says was and was not checked. Repeats count once.
    void state(FactRecord::Kind kind, const std::string& subject, const std::string& reason = {});

    /// Lists a kernel on which a check that was asked for could not run.
    void unchecked(const std::string& kernel, const std::string& reason) {
        state(FactRecord::Kind::kernel_unchecked, kernel, reason);
    }

    JournalWriter& journal() { return journal_; }

private:
    JournalWriter journal_;
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, CounterId> counters_;
    std::set<std::tuple<FactRecord::Kind, std::string, std::string>> facts_;
};

} // namespace cleat::check
