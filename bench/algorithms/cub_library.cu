#include "cub_entries.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/iterator/counting_iterator.h>

namespace cleat::bench {
namespace {

template <typename T>
struct Seven {
    __device__ T operator()(int /*index*/) const { return 7; }
};

template <typename T>
struct Convert {
    __device__ T operator()(int index) const { return static_cast<T>(index); }
};

template <typename T>
struct TwicePlusOne {
    __device__ T operator()(T x) const { return 2 * x + 1; }
};

class CubLibrary : public Library, CudaArrays {
public:
    CubLibrary(std::size_t capacity, bool maps_results) {
        if (maps_results) {
            std::uint64_t* mapped = nullptr;
            check_cuda(cudaMallocHost(&mapped, sizeof *mapped));
            result.reset(mapped, cudaFreeHost);
        } else {
            result = cuda_array<std::uint64_t>(1);
        }
        for (std::shared_ptr<char>& array : arrays) {
            array = cuda_array<char>(capacity);
        }
    }

    void write(Array array, const std::byte* bytes, std::size_t size) override {
        check_cuda(cudaMemcpy(at<char>(array), bytes, size, cudaMemcpyHostToDevice));
    }

    void read(Array array, std::byte* bytes, std::size_t size) override {
        check_cuda(cudaMemcpy(bytes, at<char>(array), size, cudaMemcpyDeviceToHost));
    }

    Entry entry(const Case& work) override {
        if (work.task > Task::sum) {
            return further_cub_entry(*this, work);
        }
        return with_type(work.type, [&](auto zero) {
            using T = decltype(zero);
            const int count = static_cast<int>(work.count);
            return takes_narrow_types(work.task) ? any_width_entry<T>(work.task, count)
                                                 : wide_entry<T>(work.task, count);
        });
    }

private:
    template <typename T>
    Entry any_width_entry(Task task, int count) const {
        using Sum = std::conditional_t<std::is_floating_point_v<T>, T, std::uint64_t>;
        const T* x = at<T>(Array::x);
        T* first = at<T>(Array::first);
        int* index = single<int>();
        Sum* sum = single<Sum>();
        auto* counts = at<std::uint32_t>(Array::first);
        switch (task) {
        case Task::fill:
            return finished([=] {
                return cub::DeviceTransform::Transform(thrust::counting_iterator<int>{0}, first, count,
                                                       Seven<T>{});
            });
        case Task::transform:
            return finished(
                [=] { return cub::DeviceTransform::Transform(x, first, count, TwicePlusOne<T>{}); });
        case Task::argmin:
            return returning(index, with_storage([=](void* storage, std::size_t& size) {
                                 return cub::DeviceReduce::ArgMin(storage, size, x, first, index, count);
                             }));
        case Task::histogram: {
            Entry histogram = finished(with_storage([=](void* storage, std::size_t& size) {
                constexpr auto range = histogram_range<T>();
                return cub::DeviceHistogram::HistogramEven(storage, size, x, counts, histogram_bins + 1,
                                                           range[0], range[1], count);
            }));
            histogram.histogram_count_size = sizeof(std::uint32_t);
            return histogram;
        }
        default:
            return returning(sum, with_storage([=](void* storage, std::size_t& size) {
                                 return cub::DeviceReduce::Sum(storage, size, x, sum, count);
                             }));
        }
    }

    template <typename T>
    Entry wide_entry(Task task, int count) const {
        const T* x = at<T>(Array::x);
        T* first = at<T>(Array::first);
        T* total = single<T>();
        int* found = single<int>();
        switch (task) {
        case Task::iota:
            return finished([=] {
                return cub::DeviceTransform::Transform(thrust::counting_iterator<int>{0}, first, count,
                                                       Convert<T>{});
            });
        case Task::reduce:
            return returning(total, with_storage([=](void* storage, std::size_t& size) {
                                 return cub::DeviceReduce::Sum(storage, size, x, total, count);
                             }));
        case Task::scan:
            return finished(with_storage([=](void* storage, std::size_t& size) {
                return cub::DeviceScan::InclusiveSum(storage, size, x, first, count);
            }));
        case Task::copy_if:
            return returning(found, with_storage([=](void* storage, std::size_t& size) {
                                 return cub::DeviceSelect::If(storage, size, x, first, found, count,
                                                              IsBelow<T>{middle<T>()});
                             }));
        case Task::sort:
            return finished(with_storage([=](void* storage, std::size_t& size) {
                return cub::DeviceRadixSort::SortKeys(storage, size, x, first, count);
            }));
        default:
            if constexpr (sizeof(T) >= 4) {
                return keyed_entry<T>(task, count);
            }
            return {};
        }
    }

    template <typename T>
    Entry keyed_entry(Task task, int count) const {
        const T* x = at<T>(Array::x);
        const T* y = at<T>(Array::y);
        T* first = at<T>(Array::first);
        T* second = at<T>(Array::second);
        int* found = single<int>();
        if (task == Task::reduce_by_key) {
            return returning(found, with_storage([=](void* storage, std::size_t& size) {
                                 return cub::DeviceReduce::ReduceByKey(storage, size, x, first, y, second,
                                                                       found, cuda::std::plus<>{}, count);
                             }));
        }
        return finished(with_storage([=](void* storage, std::size_t& size) {
            return cub::DeviceRadixSort::SortPairs(storage, size, x, first, y, second, count);
        }));
    }
};

} // namespace

std::unique_ptr<Library> cub_library(std::size_t capacity, bool maps_results) {
    return std::make_unique<CubLibrary>(capacity, maps_results);
}

} // namespace cleat::bench
