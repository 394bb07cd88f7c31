// The rounded sums that cleat's exact one is timed against.
#pragma once

#include <cleat/native.hpp>

#include <cstddef>
#include <functional>

namespace cleat::bench {

double boost_sum(cl_command_queue queue, cl_mem values, std::size_t count);

/// A parallel loop with a vectorized reduction, compiled for this very processor.
double openmp_sum(const double* values, std::size_t count);

/// Copies the values to CUDA's device. The result sums them there, and brings the sum to the host.
std::function<double()> prepare_cub_sum(const double* values, std::size_t count);

} // namespace cleat::bench
