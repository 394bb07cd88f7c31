#include "check/model/reporter.hpp"

#include "check/model/driver.hpp"

namespace cleat::check {

Reporter::Reporter(const std::string& folder) : journal_{folder} {}

void Reporter::report(std::uint64_t key, const std::function<Finding()>& describe, std::uint64_t times) {
    std::unique_lock lock{mutex_};
    const auto [entry, is_first] = counters_.try_emplace(key);
    if (is_first) {
        entry->second = journal_.new_counter();
    }
    const CounterId counter = entry->second;
    lock.unlock();
    journal_.counter(counter) += times;
    if (!is_first) {
        return;
    }
    // The driver's own verdicts are all that a wrong model leaves true.
    if (Finding finding = describe();
        !lacks_answers() || finding.rule == RuleId::api_error || finding.rule == RuleId::build_failure) {
        journal_.append(FindingRecord{counter, std::move(finding)});
    }
}

void Reporter::revise(std::uint64_t key, const std::function<Finding()>& describe) {
    std::unique_lock lock{mutex_};
    const auto known = counters_.find(key);
    const CounterId counter = known != counters_.end() ? known->second : 0;
    lock.unlock();
    if (counter != 0 && journal_.counter(counter) == 1) {
        journal_.append(FindingRecord{counter, describe()});
    }
}

void Reporter::state(const FactRecord& fact) {
    std::unique_lock lock{mutex_};
    const bool is_new = facts_.insert(fact).second;
    lock.unlock();
    if (is_new) {
        journal_.append(fact);
    }
}

} // namespace cleat::check
