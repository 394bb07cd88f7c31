// Runs a user's kernel on files, with no host code.
#pragma once

#include "runner/request.hpp"

#include <cleat/queue.hpp>

namespace cleat::runner {

struct Outcome {
    std::string kernel;
    std::vector<std::uint64_t> range;
    std::optional<std::chrono::duration<double>> duration; ///< of the kernel alone, if the driver times it
    std::vector<std::string> warnings;
};

/// Reads the inputs, runs the kernel once, and writes the outputs, which start as zeros. The queue has to
/// time.
Outcome run_kernel(const Queue& queue, const Request& request);

} // namespace cleat::runner
