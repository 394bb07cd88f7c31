// The further tasks, by CUB where it has them and otherwise by Thrust. Neither allocates while it is timed.
#include "cub_entries.cuh"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>
#include <curand_philox4x32_x.h>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>

namespace cleat::bench {
namespace {

using Index = std::uint32_t;

template <typename T>
struct Product {
    const T* x;
    const T* y;
    __device__ T operator()(int i) const { return x[i] * y[i]; }
};

struct AddLanes {
    __device__ float4 operator()(float4 a, float4 b) const {
        return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    }
};

struct KeyOfRecord {
    __host__ __device__ cuda::std::tuple<std::uint32_t&> operator()(Record& record) const {
        return {record.key};
    }
};

/// cuRAND's Philox, four numbers a thread.
__global__ void draw_uniform(float4* numbers, unsigned blocks) {
    if (const unsigned block = blockIdx.x * blockDim.x + threadIdx.x; block < blocks) {
        const uint4 bits = curand_Philox4x32_10({block, 0, 0, 0}, {7, 0});
        constexpr float unit = 0x1p-24F;
        numbers[block] = {(bits.x >> 8) * unit, (bits.y >> 8) * unit, (bits.z >> 8) * unit,
                          (bits.w >> 8) * unit};
    }
}

/// Times a call of Thrust, and the wait for it.
template <typename Call>
Entry by_thrust(Call call) {
    return finished([=] {
        call(thrust::cuda::par_nosync);
        return cudaSuccess;
    });
}

/// Neither library can select, so these two sort.
template <typename T>
Entry selection_entry(const CudaArrays& arrays, Task task, int count) {
    const T* x = arrays.at<T>(Array::x);
    T* first = arrays.at<T>(Array::first);
    if (task == Task::nth_element) {
        return returning(first + count / 2, with_storage([=](void* storage, std::size_t& size) {
                             return cub::DeviceRadixSort::SortKeys(storage, size, x, first, count);
                         }));
    }
    Index* indexes = arrays.at<Index>(Array::y);
    Index* second = arrays.at<Index>(Array::second);
    thrust::sequence(thrust::device, indexes, indexes + count);
    return finished(with_storage([=](void* storage, std::size_t& size) {
        return cub::DeviceRadixSort::SortPairsDescending(storage, size, x, first, indexes, second, count);
    }));
}

/// CUB leaves the others in reverse order.
template <typename T>
Entry partition_entry(const CudaArrays& arrays, int count) {
    const T* x = arrays.at<T>(Array::x);
    T* first = arrays.at<T>(Array::first);
    int* found = arrays.single<int>();
    Entry entry = returning(found, with_storage([=](void* storage, std::size_t& size) {
                                return cub::DevicePartition::If(storage, size, x, first, found, count,
                                                                IsBelow<T>{middle<T>()});
                            }));
    entry.run = [=, split = entry.run, kept = entry.returned] {
        split();
        thrust::reverse(thrust::device, first + kept().integer, first + count);
    };
    return entry;
}

template <typename T>
Entry segments_entry(const CudaArrays& arrays, Task task, int count, int segments) {
    const T* x = arrays.at<T>(Array::x);
    const Index* offsets = arrays.at<Index>(Array::y);
    T* first = arrays.at<T>(Array::first);
    if (task == Task::reduce_segments) {
        return finished(with_storage([=](void* storage, std::size_t& size) {
            return cub::DeviceSegmentedReduce::Sum(storage, size, x, first, segments, offsets, offsets + 1);
        }));
    }
    if (task == Task::sort_segments) {
        return finished(with_storage([=](void* storage, std::size_t& size) {
            return cub::DeviceSegmentedSort::StableSortKeys(storage, size, x, first, count, segments, offsets,
                                                            offsets + 1);
        }));
    }
    Index* keys = arrays.at<Index>(Array::second);
    const thrust::counting_iterator<Index> indexes{0};
    thrust::upper_bound(thrust::device, offsets, offsets + segments, indexes, indexes + count, keys);
    return finished(with_storage([=](void* storage, std::size_t& size) {
        return cub::DeviceScan::InclusiveSumByKey(storage, size, keys, x, first, count);
    }));
}

template <typename T>
Entry products_entry(const CudaArrays& arrays, Task task, int count) {
    const T* x = arrays.at<T>(Array::x);
    const int terms = task == Task::fused_sum ? count / 2 : count;
    const Product<T> product{x, task == Task::fused_sum ? x + terms : arrays.at<T>(Array::y)};
    T* total = arrays.single<T>();
    return returning(total, with_storage([=](void* storage, std::size_t& size) {
                         return cub::DeviceReduce::TransformReduce(storage, size,
                                                                   thrust::counting_iterator<int>{0}, total,
                                                                   terms, cuda::std::plus<>{}, product, T{});
                     }));
}

template <typename T>
Entry entry_for(const CudaArrays& arrays, const Case& work) {
    const int count = static_cast<int>(work.count);
    const T* x = arrays.at<T>(Array::x);
    const T* y = arrays.at<T>(Array::y);
    const Index* indexes = arrays.at<Index>(Array::y);
    T* first = arrays.at<T>(Array::first);
    Index* places = arrays.at<Index>(Array::first);
    Index* second = arrays.at<Index>(Array::second);
    int* found = arrays.single<int>();
    switch (work.task) {
    case Task::fused_reduce:
    case Task::fused_sum:
        return products_entry<T>(arrays, work.task, count);
    case Task::gather:
        return by_thrust([=](auto policy) { thrust::gather(policy, indexes, indexes + count, x, first); });
    case Task::scatter:
        return by_thrust([=](auto policy) { thrust::scatter(policy, x, x + count, indexes, first); });
    case Task::lower_bound:
        return by_thrust(
            [=](auto policy) { thrust::lower_bound(policy, x, x + count, y, y + count, places); });
    case Task::unique:
        return returning(found, with_storage([=](void* storage, std::size_t& size) {
                             return cub::DeviceSelect::Unique(storage, size, x, first, found, count);
                         }));
    case Task::run_lengths:
        return returning(found, with_storage([=](void* storage, std::size_t& size) {
                             return cub::DeviceRunLengthEncode::Encode(storage, size, x, first, second, found,
                                                                       count);
                         }));
    case Task::count_if:
        return returning(found, with_storage([=](void* storage, std::size_t& size) {
                             return cub::DeviceReduce::TransformReduce(storage, size, x, found, count,
                                                                       cuda::std::plus<>{},
                                                                       IsBelow<T>{middle<T>()}, 0);
                         }));
    case Task::partition:
        return partition_entry<T>(arrays, count);
    case Task::merge:
        return finished(with_storage([=](void* storage, std::size_t& size) {
            return cub::DeviceMerge::MergeKeys(storage, size, x, count / 2, x + count / 2, count / 2, first);
        }));
    case Task::top_k:
    case Task::nth_element:
        return selection_entry<T>(arrays, work.task, count);
    default:
        return segments_entry<T>(arrays, work.task, count, static_cast<int>(work.segments));
    }
}

} // namespace

Entry further_cub_entry(const CudaArrays& arrays, const Case& work) {
    const int fours = static_cast<int>(work.count / 4);
    const float4* vectors = arrays.at<float4>(Array::x);
    const Record* records = arrays.at<Record>(Array::x);
    float4* first = arrays.at<float4>(Array::first);
    Record* sorted = arrays.at<Record>(Array::first);
    switch (work.task) {
    case Task::uniform:
        return finished([=] {
            draw_uniform<<<(fours + 255) / 256, 256>>>(first, fours);
            return cudaGetLastError();
        });
    case Task::reduce_vectors:
        return returning(&first->w, with_storage([=](void* storage, std::size_t& size) {
            return cub::DeviceReduce::Reduce(storage, size, vectors, first, fours, AddLanes{}, float4{});
        }));
    case Task::scan_vectors:
        return finished(with_storage([=](void* storage, std::size_t& size) {
            return cub::DeviceScan::InclusiveScan(storage, size, vectors, first, AddLanes{}, fours);
        }));
    case Task::sort_records:
        return finished(with_storage([=](void* storage, std::size_t& size) {
            return cub::DeviceRadixSort::SortKeys(storage, size, records, sorted, fours, KeyOfRecord{});
        }));
    default:
        return work.type == Type::float32
                   ? products_entry<float>(arrays, work.task, static_cast<int>(work.count))
               : work.type == Type::float64 ? entry_for<double>(arrays, work)
                                            : entry_for<std::uint32_t>(arrays, work);
    }
}

} // namespace cleat::bench
