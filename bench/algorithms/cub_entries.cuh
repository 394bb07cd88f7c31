// What the two files of CUB's entries share.
#pragma once

#include "cuda_memory.cuh"
#include "tasks.hpp"

namespace cleat::bench {

template <typename T>
struct IsBelow {
    T limit;
    __device__ bool operator()(T x) const { return x < limit; }
};

/// Times `call`, and the wait for it.
template <typename Call>
Entry finished(Call call) {
    return {[=] {
        check_cuda(call());
        check_cuda(cudaDeviceSynchronize());
    }};
}

/// A call of CUB's two-step kind, with its temporary memory allocated once.
template <typename Call>
auto with_storage(Call call) {
    std::size_t size = 0;
    check_cuda(call(nullptr, size));
    const std::shared_ptr<char> storage = cuda_array<char>(size);
    return [=] {
        std::size_t available = size;
        return call(storage.get(), available);
    };
}

/// Times `call`, and the copy of what it leaves in `single`.
template <typename T, typename Call>
Entry returning(const T* single, Call call) {
    const auto value = std::make_shared<T>();
    cudaPointerAttributes memory{};
    check_cuda(cudaPointerGetAttributes(&memory, single));
    const auto run = [=] {
        check_cuda(call());
        if (memory.type == cudaMemoryTypeHost) {
            check_cuda(cudaDeviceSynchronize());
            *value = *single;
        } else {
            check_cuda(cudaMemcpy(value.get(), single, sizeof(T), cudaMemcpyDeviceToHost));
        }
    };
    return {run, [=] { return as_returned(*value); }};
}

/// The four arrays on the device, and room for a single result.
struct CudaArrays {
    std::array<std::shared_ptr<char>, 4> arrays;
    std::shared_ptr<std::uint64_t> result;

    template <typename T>
    T* at(Array array) const {
        return reinterpret_cast<T*>(arrays[static_cast<std::size_t>(array)].get());
    }

    template <typename T>
    T* single() const {
        return reinterpret_cast<T*>(result.get());
    }
};

Entry further_cub_entry(const CudaArrays& arrays, const Case& work);

} // namespace cleat::bench
