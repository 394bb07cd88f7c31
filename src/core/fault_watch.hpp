// What the library's kernels find wrong with their data, such as an index out of range. The host learns of it
// when it next waits for the queue.
#pragma once

#include "core/driver.hpp"

#include <cleat/buffer.hpp>
#include <cleat/event.hpp>

#include <atomic>
#include <deque>
#include <map>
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

/// One queue's faults. Only the first between two waits is kept, and it is thrown once.
class FaultWatch : public std::enable_shared_from_this<FaultWatch> {
public:
    /// The work-item that sets the word of `claim` writes its place's number, a value and a limit to
    /// `report`. They are apart because a report may lie in the host's memory, where atomics are slow.
    struct Slot {
        Region claim;
        Region report;
    };

    /// What one launch needs. It has to be in the queue before this ends.
    struct Armed {
        std::unique_lock<std::mutex> lock;
        const Slot& slot;
        std::uint64_t first_place; ///< the number of the first text; never 0
    };

    explicit FaultWatch(std::shared_ptr<_cl_command_queue> queue) : queue_{std::move(queue)} {}
    FaultWatch(const FaultWatch&) = delete;
    FaultWatch& operator=(const FaultWatch&) = delete;
    ~FaultWatch();

    Armed arm(const Queue& queue, const std::vector<FaultText>& texts);

    /// Comes after a wait for the whole queue, and throws a fault of the launches so far.
    void verify();

    /// Comes before a command whose event the host can wait for. Returns a ticket for verify(), or 0 if no
    /// launch so far needs that.
    std::uint64_t collect();

    /// Comes after the wait. Throws a fault of the launches before the ticket.
    void verify(std::uint64_t ticket);

    /// Makes the event's waits call verify().
    void attach(Event& event, std::uint64_t ticket);

private:
    struct Collected {
        std::uint64_t ticket;
        Slot slot;
        Owned<cl_event> mapping; ///< null if it has been waited for
        void* report;
    };

    struct Found {
        std::uint64_t ticket;
        Error error;
    };

    void map_armed(bool is_blocking);
    void throw_up_to(std::uint64_t ticket);
    void inspect_oldest();

    std::shared_ptr<_cl_command_queue> queue_;
    std::atomic<bool> is_busy_{false}; ///< spares most waits the lock
    std::mutex mutex_;
    std::optional<Slot> armed_;
    std::deque<Collected> collected_;
    std::vector<Slot> clean_;
    std::optional<Found> found_;
    std::uint64_t tickets_ = 0;
    std::map<std::vector<FaultText>, std::uint64_t> first_places_;
    std::vector<FaultText> texts_;
};

} // namespace cleat::detail
