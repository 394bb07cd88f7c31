// The values that suit the algorithms to a device. Results do not depend on them, apart from how
// floating-point totals are grouped.
#pragma once

#include <cleat/device.hpp>

#include <cstdint>

namespace cleat::detail {

/// How much one work-group takes on.
struct TileShape {
    unsigned group_size;    ///< 1 chooses the CPU's kernels; otherwise a multiple of 32
    unsigned words;         ///< 32-bit words of data for each work-item
    unsigned registers = 0; ///< the most that NVIDIA's compiler may give a work-item, or 0 for its own choice
};

struct Tuning {
    bool ptx = false;          ///< use NVIDIA's warp instructions
    bool look_back = false;    ///< a running group may wait for another, so scans take one pass
    bool wide_indexes = false; ///< count in 64 bits even where 32 would do

    /// An output of this many bytes would not stay in a CPU's caches, so it is written past them.
    std::uint64_t streaming_size = UINT64_MAX;

    TileShape transform; ///< `words` is a power of two
    TileShape reduce;
    TileShape extreme;
    TileShape scan;
    TileShape copy_if; ///< on a GPU, at most 64 words
    TileShape reduce_by_key;
    TileShape histogram; ///< on a CPU, `words` is a multiple of 32
    TileShape sort;      ///< on a GPU, `group_size` divides 256 or is larger
    TileShape sort_by_key;
};

Tuning tuning_for(const DeviceInfo& device);

/// While it lives, this thread's algorithms take its values on any device. For tests and for tuning.
class TuningOverride {
public:
    explicit TuningOverride(const Tuning& tuning);
    TuningOverride(const TuningOverride&) = delete;
    TuningOverride& operator=(const TuningOverride&) = delete;
    ~TuningOverride();

private:
    Tuning tuning_;
    const Tuning* previous_;
};

} // namespace cleat::detail
