// Lets the command see that the driver is compiling a twin, which can take long enough to look like a hang.
#pragma once

#include "check/model/objects.hpp"
#include "check/model/reporter.hpp"

namespace cleat::check::kernels {

/// Counts as a compilation while it exists.
class Compiling {
public:
    explicit Compiling(Reporter& reporter) : counter_{reporter.journal().counter(compilations_counter)} {
        ++counter_;
    }
    Compiling(const Compiling&) = delete;
    Compiling& operator=(const Compiling&) = delete;
    ~Compiling() { --counter_; }

private:
    Counter& counter_;
};

/// A CPU driver may finish compiling only when a twin's first launch is ready to run. Counts the time from
/// there to its start.
void watch_first_launch(Reporter& reporter, const Device& device, cl_event launch);

} // namespace cleat::check::kernels
