// Lets the command see that the driver is compiling a twin, which can look like a hang, or end in a crash.
#pragma once

#include "check/model/objects.hpp"
#include "check/protocol/journal.hpp"

namespace cleat::check::kernels {

/// Counts as a compilation while it exists.
class Compiling {
public:
    explicit Compiling(Counter& compilations) : counter_{compilations} { ++counter_; }
    Compiling(const Compiling&) = delete;
    Compiling& operator=(const Compiling&) = delete;
    ~Compiling() { --counter_; }

private:
    Counter& counter_;
};

/// A CPU driver may finish compiling only when a twin's first launch is ready to run. Counts the time from
/// there to its start.
void watch_first_launch(Counter& compilations, const Device& device, cl_event launch);

} // namespace cleat::check::kernels
