// The rounded sums that cleat's exact one is timed against.
#pragma once

#include <cleat/native.hpp>

#include <cstddef>
#include <functional>
#include <span>

namespace cleat::bench {

double boost_sum(cl_command_queue queue, cl_mem values, std::size_t count);

/// A parallel loop with a vectorized reduction, compiled for this very processor.
double openmp_sum(std::span<const double> values);

/// Copies the values to CUDA's device. The result sums them there, and brings the sum to the host.
std::function<double()> prepare_cub_sum(std::span<const double> values);

} // namespace cleat::bench
