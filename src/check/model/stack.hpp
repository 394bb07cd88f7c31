#pragma once

#include "check/protocol/finding.hpp"

#include <string>
#include <vector>

namespace cleat::check {

/// A call stack of the program. Equal stacks are one object, which lives as long as the process, so its
/// address identifies a site.
struct Stack {
    std::vector<Frame> frames; ///< innermost first
};

/// This thread's stack from the return address `caller` outwards. A stack seen before costs a few loads.
/// Never call it under the model's lock.
const Stack* capture_stack(const void* caller);

/// A return address as module and offset.
Frame frame_at(const void* return_address);

inline Site host_site(std::string role, const Stack* stack, std::string note = {}) {
    return {std::move(role), std::move(note), stack != nullptr ? stack->frames : std::vector<Frame>{}};
}

} // namespace cleat::check
