#pragma once

#include "check/kernels/handles.hpp"
#include "check/model/instrument.hpp"

namespace cleat::check::kernels {

/// The last of our commands on some resource, which its next user must come after.
struct LastUse {
    Shared<cl_event> event;
    const Queue* queue = nullptr; ///< only compared
};

/// Our commands around one of the program's. Each waits for the one before it, and the first for what the
/// program's command waits for, so the order holds on any queue. A failure throws CannotCheck.
class Sequence {
public:
    Sequence(const Command& command, const Submission& submission);

    const Command& command() const { return command_; }

    void follow(const LastUse& use);
    void fill(cl_mem buffer, Range range, std::uint8_t byte);

    /// For ranges in ascending order. Those that are evenly spaced, as the rows of a box are, take one
    /// command.
    void fill(cl_mem buffer, std::span<const Range> ranges, std::uint8_t byte);
    void copy(cl_mem from, Range range, cl_mem to, std::uint64_t offset);
    void read(cl_mem buffer, Range range, void* destination);

    /// The program's command, after all of ours so far. It lasts until the next call.
    Submission submission();

    /// Makes our further commands wait for the program's.
    void continue_after(Shared<cl_event> event);

    /// The events of its commands, and those that it follows.
    const std::vector<Shared<cl_event>>& events() const { return kept_; }

    /// Sends the commands to the device, since another queue may come to wait for them.
    LastUse last() const;

private:
    template <typename Function, typename... Arguments>
    void enqueue(Function function, Arguments... arguments);

    const Command& command_;
    Submission submission_;
    std::vector<cl_event> waits_;
    std::vector<Shared<cl_event>> kept_;
    Shared<cl_event> last_;
};

} // namespace cleat::check::kernels
