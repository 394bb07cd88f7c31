#pragma once

#include "measure.hpp"

#include <array>

namespace cleat::bench {

inline constexpr std::array dataset_names{"1..N", "normal", "log-normal, sigma 1", "log-normal, sigma 4",
                                          "exponents over the whole range"};

/// Room for 1.024e9 doubles on a GPU and 2^27 on a CPU, or for as many as the command line says.
Buffer<double> allocate_dataset(const Queue& queue, const Arguments& arguments);

void generate_dataset(const Queue& queue, const Buffer<double>& values, std::size_t dataset);

} // namespace cleat::bench
