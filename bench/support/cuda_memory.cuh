// Checked CUDA calls and owned device memory, for the CUB peers.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace cleat::bench {

inline void check_cuda(cudaError_t status) {
    if (status != cudaSuccess) {
        throw std::runtime_error{std::string{"CUDA: "} + cudaGetErrorString(status)};
    }
}

template <typename T>
std::shared_ptr<T> cuda_array(std::size_t count) {
    T* elements = nullptr;
    check_cuda(cudaMalloc(&elements, count * sizeof(T)));
    return {elements, cudaFree};
}

} // namespace cleat::bench
