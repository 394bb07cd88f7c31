// A scan that starts again with each segment. Tiles have equally many elements, so the work is even whatever
// the segments' lengths.
#include "heads.cl"

#include "../common/chain.cl"

#if SERIAL

static Carry summarize_tile(Tile tile, ulong segments, __local ELEMENT* staging, __local uint* heads,
                            __local uint* votes, BOUND_PARAMETERS) {
    const ulong end = tile.first + tile.size;
    const ulong start = OFFSET(first_offset_above(end - 1, segments, votes, BOUND) - 1);
    return carry_of(start >= tile.first, total_between(clamp(start, tile.first, end - 1), end, BOUND));
}

/// `earlier` is the total of the segment's elements before these, if it `continues`.
static void scan_between(ulong start, ulong end, bool continues, ELEMENT earlier, __global ELEMENT* output,
                         BOUND_PARAMETERS) {
#if EXCLUSIVE
    ELEMENT running = continues ? operation(INITIAL, earlier) : INITIAL;
    for (ulong i = start; i < end; ++i) {
        const ELEMENT element = input_at(i);
        output[i] = running;
        running = operation(running, element);
    }
#else
    if (start < end) {
        ELEMENT running = continues ? operation(earlier, input_at(start)) : input_at(start);
        output[start] = running;
        for (ulong i = start + 1; i < end; ++i) {
            running = operation(running, input_at(i));
            output[i] = running;
        }
    }
#endif
}

static void sweep_tile(Tile tile, ulong segments, CHAIN_PARAMETERS, __global ELEMENT* output,
                       __local ELEMENT* staging, __local uint* heads, __local uint* votes,
                       __local Carry* cells, BOUND_PARAMETERS) {
    const ulong tile_end = tile.first + tile.size;
    const ELEMENT earlier = total_in(before_tile(tile, CHAIN, cells, BOUND).value);
    ulong index = first_offset_above(tile.first, segments, votes, BOUND);
    bool continues = OFFSET(index - 1) < tile.first;
    for (ulong start = tile.first; index <= segments && start < tile_end; ++index, continues = false) {
        const ulong end = clamp(OFFSET(index), start, tile_end);
        scan_between(start, end, continues, earlier, output, BOUND);
        start = end;
    }
}

#else

/// Leaves the tile in `staging` and its heads in `heads`, and returns the carry of the caller's run.
static Carry summarize_tile(Tile tile, ulong segments, __local ELEMENT* staging, __local uint* heads,
                            __local uint* votes, BOUND_PARAMETERS) {
    heads[item_id()] = 0;
    const ulong first_end = first_offset_above(tile.first, segments, votes, BOUND);
    sync_group();
    mark_heads(tile, first_end, segments, heads, BOUND);
    const Run run = stage_run(tile, staging, BOUND);
    return carry_of_run(run, run_size(tile), heads[item_id()], BOUND);
}

static void sweep_tile(Tile tile, ulong segments, CHAIN_PARAMETERS, __global ELEMENT* output,
                       __local ELEMENT* staging, __local uint* heads, __local uint* votes,
                       __local Carry* cells, BOUND_PARAMETERS) {
    offer_runs(summarize_tile(tile, segments, staging, heads, votes, BOUND), tile, CHAIN, cells, BOUND);
    const Total before = up_to_item(before_tile(tile, CHAIN, cells, BOUND), cells, BOUND);
    scan_run(staging + run_start(), run_size(tile), heads[item_id()], before, BOUND);
    write_tile(staging, tile, output);
}

#endif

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
