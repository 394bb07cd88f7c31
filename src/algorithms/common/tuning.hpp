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
    unsigned short_words = 0; ///< in place of `words` for an array of fewer than `few_tiles`; 0 for no other
};

struct Tuning {
    bool ptx = false;          ///< use NVIDIA's warp instructions
    bool wide_indexes = false; ///< count in 64 bits even where 32 would do

    /// How many tiles a group of a scan looks back over, in one pass. It waits for their groups. With 0, no
    /// group waits for another, and scans take two passes.
    unsigned look_back = 0;

    /// An output of this many bytes would not stay in a CPU's caches, so it is written past them.
    std::uint64_t streaming_size = UINT64_MAX;

    /// Fewer full tiles than this would leave much of the device idle.
    unsigned few_tiles = 0;

    /// The most groups that share an array, where the end of a group costs as much as a tile. A group
    /// counts once for every 256 work-items.
    unsigned sharing_groups = 1024;

    /// A merge of up to this many tiles takes one launch, in which each group searches the inputs by itself.
    unsigned searching_groups = 1024;

    /// The local memory that a histogram fills with copies of its counters.
    unsigned counter_bytes = 8500;

    /// Up to this many keys for each compute unit are sorted by merging, `merge_ways` runs at a time. Keys
    /// of 64 bits have twice the digits, so twice as many of them are.
    unsigned merged_keys = 0;
    unsigned merge_ways = 13;

    TileShape transform; ///< `words` is a power of two, from 4 up
    TileShape reduce;
    TileShape extreme; ///< `words` is a multiple of 8
    TileShape scan;
    TileShape copy_if;       ///< on a GPU, at most 64 words
    TileShape reduce_by_key; ///< on a GPU, at most 32 words
    TileShape histogram;     ///< `words` is a multiple of 8
    TileShape sort;          ///< on a GPU, `group_size` divides 256 or is larger
    TileShape sort_by_key;
    TileShape merge;      ///< `words` counts keys of any size; it and `group_size` are powers of two
    TileShape search;     ///< `words` counts keys of any size
    TileShape merge_path; ///< `words` counts keys of any size
    TileShape top_k;
    TileShape reduce_segments; ///< on a GPU, at most 32 words
    TileShape scan_segments;   ///< on a GPU, at most 32 words
    TileShape sort_segments;   ///< `words` counts keys of any size; on a GPU, at most 2,048 in a tile
};

Tuning tuning_for(const DeviceInfo& device);

/// For kernels that allow no more than `most` work-items in a group.
Tuning in_smaller_groups(Tuning tuning, TileShape Tuning::*shape, std::size_t most);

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
