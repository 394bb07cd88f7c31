#include "cuda_loops.hpp"
#include "cuda_memory.cuh"

#include <algorithm>
#include <vector>

namespace cleat::bench {
namespace {

template <typename Real>
struct Point {
    Real x;
    Real y;

    __device__ Point squared_plus(Point c) const { return {fma(x, x, fma(-y, y, c.x)), fma(x + x, y, c.y)}; }
    __device__ Point squared_plus_twice(Point c) const {
        const Real next_x = fma(x, x, fma(-y, y, c.x));
        const Real half_y = fma(x, y, c.y / 2);
        return {fma(next_x, next_x, fma(4 * half_y, -half_y, c.x)), fma(next_x, 4 * half_y, c.y)};
    }
    __device__ bool is_inside() const { return fma(x, x, y * y) <= 4; }
};

template <typename Real, bool Blocked>
__global__ void count_iterations(unsigned* counts, unsigned side, unsigned limit, Real step) {
    const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
    const Point<Real> c{-2 + (column + Real{0.5}) * step, Real{1.25} - (row + Real{0.5}) * step};
    Point<Real> z{0, 0};
    unsigned count = 0;
    for (; Blocked && count + 16 <= limit; count += 16) {
        Point<Real> next = z;
#pragma unroll
        for (int turn = 0; turn < 16; turn += 2) {
            next = next.squared_plus_twice(c);
        }
        if (!next.is_inside()) {
            break;
        }
        z = next;
    }
    for (; count < limit && z.is_inside(); ++count) {
        z = z.squared_plus(c);
    }
    counts[row * side + column] = z.is_inside() ? 0 : count;
}

template <typename Real>
void launch(unsigned* counts, unsigned side, unsigned limit, bool blocked) {
    const auto kernel = blocked ? count_iterations<Real, true> : count_iterations<Real, false>;
    kernel<<<dim3{side / 8, side / 16}, dim3{8, 16}>>>(counts, side, limit, Real{2.5} / side);
    check_cuda(cudaGetLastError());
}

std::shared_ptr<CUevent_st> cuda_event() {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreate(&event));
    return {event, cudaEventDestroy};
}

} // namespace

CudaRun run_cuda_loop(unsigned side, unsigned limit, bool doubles, bool blocked) {
    std::vector<unsigned> counts(std::size_t{side} * side);
    const auto on_device = cuda_array<unsigned>(counts.size());
    const auto start = cuda_event();
    const auto end = cuda_event();
    const auto run = doubles ? launch<double> : launch<float>;
    run(on_device.get(), side, limit, blocked); // to warm up
    check_cuda(cudaEventRecord(start.get()));
    run(on_device.get(), side, limit, blocked);
    check_cuda(cudaEventRecord(end.get()));
    check_cuda(
        cudaMemcpy(counts.data(), on_device.get(), counts.size() * sizeof(unsigned), cudaMemcpyDeviceToHost));
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
    return {milliseconds / 1e3, static_cast<std::uint64_t>(std::count(counts.begin(), counts.end(), 0U))};
}

} // namespace cleat::bench
