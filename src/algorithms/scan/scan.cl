#include "../common/fold.cl"

#include "../common/chain.cl"
#include "../common/streaming.cl"

#if !LOOK_BACK
GROUP_KERNEL void summarize(__global const ELEMENT* input, ulong input_offset, ulong count,
                            CHAIN_PARAMETERS) {
    __local ELEMENT staging[STAGING_SIZE];
    __local Carry cells[GROUP_SIZE];
    const Tile tile = tile_at(get_group_id(0), count);
    STAGED const ELEMENT* run = stage_run(input + input_offset, tile, staging);
    store_tile_total(total_of_run(run, run_size(tile)), tile, CHAIN, cells);
}
#endif

static void scan_exclusively(Carry running, STAGED const ELEMENT* run, uint size, STAGED ELEMENT* results) {
    for (uint i = 0; i < size; ++i) {
        const ELEMENT element = run[i];
        STORE(results + i, running);
        running = combine(running, element);
    }
}

static void scan_inclusively(Total before, STAGED const ELEMENT* run, uint size, STAGED ELEMENT* results) {
    if (size == 0) {
        return;
    }
    Carry running = followed_by(before, run[0]).value;
    STORE(results, running);
    for (uint i = 1; i < size; ++i) {
        running = combine(running, run[i]);
        STORE(results + i, running);
    }
}

GROUP_KERNEL void sweep(__global const ELEMENT* input, ulong input_offset, ulong count, CHAIN_PARAMETERS,
                        __global ELEMENT* output, ulong output_offset, uint exclusive, ELEMENT initial) {
    __local ELEMENT staging[STAGING_SIZE];
    __local Carry cells[CHAIN_CELLS];
    __local uint ticket;
    output += output_offset;
    const Tile tile = claim_tile(count, CHAIN, &ticket);
    prefetch_ahead(input + input_offset, sizeof(ELEMENT), tile);
    STAGED const ELEMENT* run = stage_run(input + input_offset, tile, staging);
    const uint size = run_size(tile);
    offer_runs(total_of_run(run, size), tile, CHAIN, cells);
    const Total before = up_to_item(before_tile(tile, CHAIN, cells), cells);

    STAGED ELEMENT* results = output_run(output, tile, staging);
    if (exclusive) {
        scan_exclusively(before.exists ? combine(initial, before.value) : initial, run, size, results);
    } else {
        scan_inclusively(before, run, size, results);
    }
    write_staged(staging, tile.size, output + tile.first);
}
