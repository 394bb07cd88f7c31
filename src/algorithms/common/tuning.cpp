#include "algorithms/common/tuning.hpp"

#include "core/platforms.hpp"

#include <utility>

namespace cleat::detail {
namespace {

/// Tiles are long enough to hide the cost of a group, and short enough to spread a million elements.
constexpr Tuning cpu_tuning{
    .streaming_size = 32 << 20,
    .sharing_groups = 256,
    .searching_groups = UINT32_MAX,
    .counter_bytes = 4500,
    .transform = {1, 16384},
    .reduce = {1, 16384},
    .extreme = {1, 16384},
    .scan = {1, 16384},
    .copy_if = {1, 16384},
    .reduce_by_key = {1, 16384},
    .histogram = {1, 16384},
    .sort = {1, 131072},
    .sort_by_key = {1, 131072},
    .merge = {1, 32},
    .search = {1, 2048},
    .merge_path = {1, 16384},
    .top_k = {1, 16384},
    .reduce_segments = {1, 16384},
    .scan_segments = {1, 16384},
    .sort_segments = {1, 16384},
};

/// Fits the 32 KiB of local memory that OpenCL 1.2 promises.
constexpr Tuning portable_gpu_tuning{
    .few_tiles = 128,
    .merged_keys = 1024,
    .transform = {256, 4},
    .reduce = {256, 15},
    .extreme = {256, 16},
    .scan = {256, 15},
    .copy_if = {256, 15},
    .reduce_by_key = {256, 15},
    .histogram = {256, 16},
    .sort = {128, 32, 0, 16},
    .sort_by_key = {128, 32, 0, 16},
    .merge = {256, 4},
    .search = {256, 2},
    .merge_path = {256, 7},
    .top_k = {256, 15},
    .reduce_segments = {256, 15},
    .scan_segments = {256, 15},
    .sort_segments = {256, 7},
};

constexpr Tuning small_group_tuning{
    .merged_keys = 512,
    .transform = {32, 16},
    .reduce = {32, 47},
    .extreme = {32, 32},
    .scan = {32, 47},
    .copy_if = {32, 31},
    .reduce_by_key = {32, 31},
    .histogram = {32, 8},
    .sort = {32, 64},
    .sort_by_key = {32, 64},
    .merge = {32, 8},
    .search = {32, 4},
    .merge_path = {32, 31},
    .top_k = {32, 31},
    .reduce_segments = {32, 31},
    .scan_segments = {32, 31},
    .sort_segments = {32, 15},
};

/// Measured on an H100 and an H200. Fits 48 KiB of local memory with every type.
constexpr Tuning nvidia_tuning{
    .ptx = true,
    .look_back = 192,
    .few_tiles = 200,
    .sharing_groups = 792,
    .counter_bytes = 34000,
    .merged_keys = 512,
    .transform = {256, 4},
    .reduce = {256, 23, 40, 15},
    .extreme = {256, 16, 48},
    .scan = {256, 43, 0, 23},
    .copy_if = {256, 43, 64, 23},
    .reduce_by_key = {256, 23, 0, 15},
    .histogram = {1024, 8},
    .sort = {384, 20, 56, 12},
    .sort_by_key = {384, 18, 56, 12},
    .merge = {256, 4},
    .search = {256, 2},
    .merge_path = {256, 15},
    .top_k = {256, 31, 0, 15},
    .reduce_segments = {256, 23, 40},
    .scan_segments = {256, 31, 0, 15},
    .sort_segments = {128, 15},
};

thread_local const Tuning* overriding_tuning = nullptr;

} // namespace

Tuning tuning_for(const DeviceInfo& device) {
    if (overriding_tuning != nullptr) {
        return *overriding_tuning;
    }
    if (device.ptx_target != 0) {
        return nvidia_tuning;
    }
    // Only a CPU's kernels have long loops, and only they need next to no local memory.
    const bool fits_groups = device.max_group_size >= 32 && device.local_memory >= 32 << 10;
    if (!fits_groups || (device.kind == DeviceKind::cpu && !limits_loop_turns(device))) {
        return cpu_tuning;
    }
    // Mesa 22 allows every kernel 32 work-items, whatever it says of the device.
    return device.max_group_size < 256 || is_rusticl(device) ? small_group_tuning : portable_gpu_tuning;
}

Tuning in_smaller_groups(Tuning tuning, TileShape Tuning::*shape, std::size_t most) {
    if (most >= (tuning.*shape).group_size) {
        return tuning;
    }
    if (most < 32) {
        return cpu_tuning;
    }
    (tuning.*shape).group_size = static_cast<unsigned>(most);
    return tuning;
}

TuningOverride::TuningOverride(const Tuning& tuning)
    : tuning_{tuning}, previous_{std::exchange(overriding_tuning, &tuning_)} {}

TuningOverride::~TuningOverride() {
    overriding_tuning = previous_;
}

} // namespace cleat::detail
