// Long launches in pieces, so that a display's watchdog never fires and the host can follow and cancel.
#pragma once

#include "core/launch.hpp"

namespace cleat::detail {

/// True for a user's kernel on a device with a watchdog, if the grid has more groups than run at once.
bool is_sliced_by_default(const QueueState& queue, const KernelState& kernel, const Grid& grid);

/// Runs a checked grid to its end.
void launch_sliced(QueueState& queue, KernelState& kernel, const Grid& grid,
                   std::span<const Argument> arguments, const Slicing& slicing, Event* event);

/// The number of work-groups for the next piece, after `groups` of them took `elapsed`.
std::uint64_t next_piece_size(std::uint64_t groups, std::chrono::nanoseconds elapsed,
                              std::chrono::nanoseconds budget);

} // namespace cleat::detail
