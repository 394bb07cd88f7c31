#include "cuda_memory.cuh"
#include "peers.hpp"

#include <cub/device/device_reduce.cuh>

namespace cleat::bench {

std::function<double()> prepare_cub_sum(const double* values, std::size_t count) {
    const auto input = cuda_array<double>(count);
    const auto output = cuda_array<double>(1);
    check_cuda(cudaMemcpy(input.get(), values, count * sizeof(double), cudaMemcpyHostToDevice));
    std::size_t scratch_size = 0;
    check_cuda(cub::DeviceReduce::Sum(nullptr, scratch_size, input.get(), output.get(), count));
    return [=, scratch = cuda_array<char>(scratch_size)]() mutable {
        double sum = 0;
        check_cuda(cub::DeviceReduce::Sum(scratch.get(), scratch_size, input.get(), output.get(), count));
        check_cuda(cudaMemcpy(&sum, output.get(), sizeof sum, cudaMemcpyDeviceToHost));
        return sum;
    };
}

} // namespace cleat::bench
