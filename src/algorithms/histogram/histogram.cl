#define SERIAL_BATCH 16

#include "../common/batch.cl"
#include "../common/counters.cl"

// Each defines bin_of(), which gives `bins` for an element that is in no bin.
#if FLOAT_BINS
#include "float_bins.cl"
#else
#include "integer_bins.cl"
#endif

/// Adds to a 64-bit count by halves, since 64-bit atomics are optional.
static void add_to_count(__global ulong* count, uint amount) {
    __global uint* halves = (__global uint*)count;
    if (amount != 0 && atomic_add(halves, amount) > UINT_MAX - amount) {
        atomic_inc(halves + 1);
    }
}

/// Each group takes `share` tiles. With LOCAL_BINS, it counts in `counters`, which has one more than `bins`.
GROUP_KERNEL void count_bins(__global const STORED* input, ulong input_offset, ulong count, uint share,
                             ulong8 layout, __global const ELEMENT* edges, __global ulong* counts,
                             ulong counts_offset, uint bins, __local uint* counters) {
    counts += counts_offset;
#if LOCAL_BINS
    clear_counters(counters, bins + 1);
#endif
    for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
        const Tile tile = tile_at(index, count);
        for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
            ELEMENT batch[BATCH];
            const uint loaded = load_batch(input + input_offset, tile, start, batch);
            uint found[BATCH];
            UNROLLED for (uint k = 0; k < BATCH; ++k) {
                found[k] = select(bins, bin_of(batch[k], layout, edges, bins), (uint)(k < loaded));
            }
            UNROLLED for (uint k = 0; k < BATCH; ++k) {
#if LOCAL_BINS
                count_one(counters + found[k]);
#else
                add_to_count(counts + found[k], found[k] < bins);
#endif
            }
        }
    }
#if LOCAL_BINS
    sync_group();
    for (uint bin = item_id(); bin < bins; bin += GROUP_SIZE) {
        add_to_count(counts + bin, counters[bin]);
    }
#endif
}
