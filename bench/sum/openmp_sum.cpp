#include "peers.hpp"

namespace cleat::bench {

double openmp_sum(const double* values, std::size_t count) {
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (std::size_t index = 0; index < count; ++index) {
        sum += values[index];
    }
    return sum;
}

} // namespace cleat::bench
