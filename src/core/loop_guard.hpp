// An old llvmpipe gives a work-item 65,535 turns for all its loops together. From then on, each loop silently
// ends after one turn. So there a kernel runs inside another, which then tries a loop of two turns.
#pragma once

#include "core/kernel_state.hpp"
#include "core/queue_state.hpp"

#include <functional>

namespace cleat::detail {

/// Whether the device may cut short a loop of this source.
bool may_lose_loops(const DeviceInfo& device, std::string_view source, std::string_view flags);

/// What is appended to a program to give its kernels their guards.
std::string loop_guard_source(std::span<const Signature> signatures);

/// A kernel that calls `kernel`, with one more parameter for its verdict. Null, after a warning, if the
/// parameters of `kernel` cannot be declared again.
std::unique_ptr<KernelState> build_loop_guard(const KernelState& kernel);

/// Has `launch` enqueue the guard of `kernel` with its arguments, and waits. Throws if a loop was cut short.
void run_loop_guard(QueueState& queue, KernelState& kernel, std::span<const Argument> arguments,
                    const std::function<void(std::span<const Argument>)>& launch);

} // namespace cleat::detail
