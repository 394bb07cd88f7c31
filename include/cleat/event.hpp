#pragma once

#include <cleat/native.hpp>

#include <chrono>
#include <memory>

namespace cleat {
namespace detail {
class FaultCheck;
class MemoryAccount;
} // namespace detail

/// A command in a queue. A default-made event stands for no work, and is done.
class Event {
public:
    Event() = default;

    /// Shares an existing event. The caller keeps its own reference.
    explicit Event(cl_event native);

    /// Blocks until the command has ended, and throws if it failed.
    void wait() const;

    /// Whether the command has ended. Throws if it failed.
    bool done() const;

    /// Waits, and gives the command's time on the device. Needs QueueOptions::timing, and a driver with a
    /// clock: otherwise it throws, with the status CL_PROFILING_INFO_NOT_AVAILABLE.
    std::chrono::nanoseconds duration() const;

    cl_event native() const { return last_.get(); }

private:
    friend detail::Access;

    std::shared_ptr<_cl_event> first_; ///< set when the command ran in several pieces
    std::shared_ptr<_cl_event> last_;
    /// Knows of failed commands before this one. Null if adopted.
    std::shared_ptr<detail::MemoryAccount> account_;
    /// Null unless kernels before this command may have found a fault in their data.
    std::shared_ptr<const detail::FaultCheck> faults_;
};

} // namespace cleat
