#pragma once

#include <cstdint>

namespace cleat::bench {

struct CudaRun {
    double seconds; ///< in the kernel
    std::uint64_t inside;
};

/// Counts iterations over -2,0.5,-1.25,1.25 in one launch, without colours. The blocked loop is cleat's,
/// which tests for escape after every 16 iterations; the other one tests after each.
CudaRun run_cuda_loop(unsigned side, unsigned limit, bool doubles, bool blocked);

} // namespace cleat::bench
