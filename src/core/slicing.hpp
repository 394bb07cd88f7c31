// Long launches in pieces, so that a display's watchdog never fires and the host can follow and cancel.
#pragma once

#include "core/launch.hpp"

namespace cleat::detail {

/// Runs a checked grid to its end, and returns the time that its pieces took.
std::chrono::nanoseconds launch_sliced(QueueState& queue, KernelState& kernel, const Grid& grid,
                                       std::span<const Argument> arguments, const Slicing& slicing,
                                       Event* event);

/// Enqueues a launch that is known to be short or cannot be sliced, and runs any other in pieces.
void launch_sliced_unless_short(QueueState& queue, KernelState& kernel, const Grid& grid,
                                std::span<const Argument> arguments, Event* event);

/// The number of work-groups for the next piece, after `groups` of them took `elapsed`.
std::uint64_t next_piece_size(std::uint64_t groups, std::chrono::nanoseconds elapsed,
                              std::chrono::nanoseconds budget);

} // namespace cleat::detail
