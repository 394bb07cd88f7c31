#include "peers.hpp"

namespace cleat::bench {

double openmp_sum(std::span<const double> values) {
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (std::size_t index = 0; index < values.size();
         ++index) { // NOLINT(modernize-loop-convert): OpenMP's form
        sum += values[index];
    }
    return sum;
}

} // namespace cleat::bench
