// What the library's kernels find wrong with their data, such as an index out of range. The host learns of it
// when it next waits for the queue.
#pragma once

#include "core/result_mapper.hpp"

#include <cleat/buffer.hpp>

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

namespace cleat::detail {

/// The message for one place at which a kernel can report.
struct FaultText {
    std::string subject;
    std::string_view cause; ///< a literal, in which {0} is the subject, {1} a value and {2} its limit
    std::string_view help;  ///< a literal

    auto operator<=>(const FaultText& other) const = default;
};

/// The work-item that sets the word of `claim` writes its place's number, a value and a limit to `report`.
/// They are apart because a report may lie in the host's memory, where atomics are slow.
struct FaultSlot {
    Region claim;
    Region report;
};

/// How the host will know that a report is there. On NVIDIA, an event adds 2 µs, and a wait of its own 3.
enum class Arrival { at_once, by_event, by_next_wait };

class FaultLedger;
class Suspicion;
class Verdict;

/// The launches before some command that may have found a fault.
class FaultCheck {
public:
    explicit FaultCheck(std::vector<std::shared_ptr<Suspicion>> suspicions)
        : suspicions_{std::move(suspicions)} {}

    /// Comes after the wait for that command. Throws the first fault, each time that it is called.
    void verify() const;

private:
    friend class FaultWatch;

    std::vector<std::shared_ptr<Suspicion>> suspicions_;
};

/// One queue's faults. A fault is thrown by the next wait of any thread, and by the next of each thread whose
/// launch it may be.
class FaultWatch {
public:
    /// What one launch needs. It has to be in the queue before this ends.
    struct Armed {
        std::unique_lock<std::mutex> lock;
        const FaultSlot& slot;
        std::uint64_t first_place; ///< the number of the first text; never 0
    };

    explicit FaultWatch(std::shared_ptr<ResultMapper> mapper);

    Armed arm(const Queue& queue, const std::vector<FaultText>& texts);

    /// Comes after a wait for the whole queue.
    void verify();

    /// The same as `wait` and then verify(), but the wait also brings the report, which saves a second one.
    void verify_after(const std::function<void()>& wait);

    /// Comes before a command whose event the host can wait for. Null if there is nothing to check.
    std::shared_ptr<const FaultCheck> collect();

    /// Makes the faults of another queue, for which this one waits, its own.
    void inherit(const FaultCheck& check);

private:
    /// Under the lock, asks for the armed slot's report. Null if no slot is armed.
    std::shared_ptr<Verdict> disarm(Arrival arrival);

    std::shared_ptr<const FaultCheck> gather(Arrival arrival);

    std::shared_ptr<FaultLedger> ledger_;
    std::atomic<bool> is_busy_{false}; ///< spares most waits the lock
    std::mutex mutex_;
    std::optional<FaultSlot> armed_;
    std::vector<std::weak_ptr<const void>> launchers_; ///< the threads that have used it
    std::vector<std::shared_ptr<Suspicion>> pending_;
};

} // namespace cleat::detail
