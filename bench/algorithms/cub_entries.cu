#include "cuda_memory.cuh"
#include "tasks.hpp"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace cleat::bench {
namespace {

using Array = std::shared_ptr<std::uint32_t>;

Array upload(const Words& words) {
    const Array array = cuda_array<std::uint32_t>(words.size());
    check_cuda(cudaMemcpy(array.get(), words.data(), words.size() * sizeof words[0], cudaMemcpyHostToDevice));
    return array;
}

Words download(const Array& array, std::size_t count) {
    Words words(count);
    check_cuda(cudaMemcpy(words.data(), array.get(), count * sizeof words[0], cudaMemcpyDeviceToHost));
    return words;
}

/// A call of CUB's two-step kind, with its temporary memory allocated once. It waits for `single`, if given.
template <typename Call>
std::function<void()> prepared(Call call, const Array& single = {}) {
    std::size_t size = 0;
    check_cuda(call(nullptr, size));
    const std::shared_ptr<char> storage = cuda_array<char>(size);
    return [=]() mutable {
        check_cuda(call(storage.get(), size));
        if (single) {
            download(single, 1);
        } else {
            check_cuda(cudaDeviceSynchronize());
        }
    };
}

__global__ void transform_kernel(const uint4* input, uint4* output, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        const uint4 x = input[i];
        output[i] = {3 * x.x + 1, 3 * x.y + 1, 3 * x.z + 1, 3 * x.w + 1};
    }
}

void run_transform(const Array& input, const Array& output, int count) {
    constexpr int block = 256;
    transform_kernel<<<(count / 4 + block - 1) / block, block>>>(
        reinterpret_cast<const uint4*>(input.get()), reinterpret_cast<uint4*>(output.get()), count / 4);
    check_cuda(cudaGetLastError());
    check_cuda(cudaDeviceSynchronize());
}

struct IsOdd {
    __device__ bool operator()(std::uint32_t x) const { return x % 2 != 0; }
};

} // namespace

Entries cub_entries(const Inputs& inputs) {
    const auto count = static_cast<int>(inputs.random.size());
    const Array random = upload(inputs.random);
    const Array bytes = upload(inputs.bytes);
    const Array stretches = upload(inputs.stretches);
    const Array output = cuda_array<std::uint32_t>(count);
    const Array keys = cuda_array<std::uint32_t>(count);
    const Array single = cuda_array<std::uint32_t>(1);
    const auto whole_output = [=] { return download(output, count); };
    const auto single_value = [=] { return download(single, 1); };
    const auto counted_output = [=] { return download(output, single_value()[0]); };

    const auto reduce = [=](void* storage, std::size_t& size) {
        return cub::DeviceReduce::Sum(storage, size, random.get(), single.get(), count);
    };
    const auto argmin = [=](void* storage, std::size_t& size) {
        return cub::DeviceReduce::ArgMin(storage, size, random.get(), output.get(), single.get(), count);
    };
    const auto scan = [=](void* storage, std::size_t& size) {
        return cub::DeviceScan::InclusiveSum(storage, size, random.get(), output.get(), count);
    };
    const auto copy_if = [=](void* storage, std::size_t& size) {
        return cub::DeviceSelect::If(storage, size, random.get(), output.get(), single.get(), count, IsOdd{});
    };
    const auto histogram = [=](void* storage, std::size_t& size) {
        return cub::DeviceHistogram::HistogramEven(storage, size, bytes.get(), output.get(),
                                                   histogram_bins + 1, 0U, histogram_bins, count);
    };
    const auto reduce_by_key = [=](void* storage, std::size_t& size) {
        return cub::DeviceReduce::ReduceByKey(storage, size, stretches.get(), keys.get(), random.get(),
                                              output.get(), single.get(), cuda::std::plus<>{}, count);
    };
    const auto sort = [=](void* storage, std::size_t& size) {
        return cub::DeviceRadixSort::SortKeys(storage, size, random.get(), output.get(), count);
    };
    const auto sort_by_key = [=](void* storage, std::size_t& size) {
        return cub::DeviceRadixSort::SortPairs(storage, size, random.get(), keys.get(), bytes.get(),
                                               output.get(), count);
    };
    return {
        {Task::transform, {[=] { run_transform(random, output, count); }, whole_output}},
        {Task::reduce, {prepared(reduce, single), single_value}},
        {Task::argmin, {prepared(argmin, single), single_value}},
        {Task::scan, {prepared(scan), whole_output}},
        {Task::copy_if, {prepared(copy_if, single), counted_output}},
        {Task::histogram, {prepared(histogram), [=] { return download(output, histogram_bins); }}},
        {Task::reduce_by_key, {prepared(reduce_by_key, single), counted_output}},
        {Task::sort, {prepared(sort), whole_output}},
        {Task::sort_by_key, {prepared(sort_by_key), whole_output}},
    };
}

} // namespace cleat::bench
