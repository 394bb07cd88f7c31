// A scan that starts again with each segment. With REDUCED, only each segment's total is written, by the tile
// in which it ends. Tiles have equally many elements, so the work is even whatever the segments' lengths.
#include "../common/staging.cl"
#include "../common/stretch_carry.cl"

#include "../common/chain.cl"
#include "offsets.cl"

// Each defines summarize_tile() and sweep_tile().
#if SERIAL
#include "totals_serial.cl"
#else
#include "totals_group.cl"
#endif

/// In place of a sweep, where there are no elements or no segments.
GROUP_KERNEL void check_alone(BOUND_FROM_HOST, ulong count, ulong segments) {
    START_READING();
    check_offsets(segments, count, BOUND);
    REPORT_STRAY_READS();
}

#if !LOOK_BACK
GROUP_KERNEL void summarize(BOUND_FROM_HOST, ulong count, ulong segments, CHAIN_PARAMETERS) {
    STAGING(staging);
    __local uint heads[GROUP_SIZE];
    __local Carry cells[GROUP_SIZE];
    __local uint votes;
    START_READING();
    const Tile tile = tile_at(get_group_id(0), count);
    store_tile_total(summarize_tile(tile, segments, staging, heads, &votes, BOUND), tile, CHAIN, cells,
                     BOUND);
    REPORT_STRAY_READS();
}
#endif

GROUP_KERNEL void sweep(BOUND_FROM_HOST, ulong count, ulong segments, CHAIN_PARAMETERS,
                        __global ELEMENT* output, ulong output_offset) {
    STAGING(staging);
    __local uint heads[GROUP_SIZE];
    __local Carry cells[CHAIN_CELLS];
    __local uint votes;
    __local uint ticket;
    START_READING();
    const Tile tile = claim_tile(count, CHAIN, &ticket);
    FOR_STREAMED_ARRAYS(PREFETCH_AHEAD);
    sweep_tile(tile, segments, CHAIN, output + output_offset, staging, heads, &votes, cells, BOUND);
    check_offsets(segments, count, BOUND);
    REPORT_STRAY_READS();
}
