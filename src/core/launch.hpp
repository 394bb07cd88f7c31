#pragma once

#include "core/kernel_state.hpp"
#include "core/queue_state.hpp"

namespace cleat::detail {

/// Checks the arguments and enqueues one launch of a checked grid. `offset` and `event` may be null.
void enqueue_launch(QueueState& queue, KernelState& kernel, const Grid& grid,
                    std::span<const Argument> arguments, const std::array<std::size_t, 3>* offset,
                    Event* event);

} // namespace cleat::detail
