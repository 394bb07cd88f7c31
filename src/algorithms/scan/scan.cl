#include "../common/fold.cl"

#include "../common/chain.cl"
#include "../common/streaming.cl"

#if !LOOK_BACK
GROUP_KERNEL void summarize(BOUND_FROM_HOST, ulong count, CHAIN_PARAMETERS) {
    STAGING(staging);
    __local Carry cells[GROUP_SIZE];
    START_READING();
    const Tile tile = tile_at(get_group_id(0), count);
    const Run run = stage_run(tile, staging, BOUND);
    store_tile_total(total_of_run(run, run_size(tile), BOUND), tile, CHAIN, cells, BOUND);
}
#endif

static void scan_exclusively(Carry running, Run run, uint size, STAGED ELEMENT* results, BOUND_PARAMETERS) {
    for (uint i = 0; i < size; ++i) {
        const ELEMENT element = IN_RUN(run, i);
        STORE(results + i, running);
        running = combine(running, element);
    }
}

static void scan_inclusively(Total before, Run run, uint size, STAGED ELEMENT* results, BOUND_PARAMETERS) {
    if (size == 0) {
        return;
    }
    Carry running = followed_by(before, IN_RUN(run, 0), BOUND).value;
    STORE(results, running);
    for (uint i = 1; i < size; ++i) {
        running = combine(running, IN_RUN(run, i));
        STORE(results + i, running);
    }
}

GROUP_KERNEL void sweep(BOUND_FROM_HOST, ulong count, CHAIN_PARAMETERS, __global ELEMENT* output,
                        ulong output_offset, uint exclusive) {
    STAGING(staging);
    __local Carry cells[CHAIN_CELLS];
    __local uint ticket;
    START_READING();
    output += output_offset;
    const Tile tile = claim_tile(count, CHAIN, &ticket);
    FOR_STREAMED_ARRAYS(PREFETCH_AHEAD);
    const Run run = stage_run(tile, staging, BOUND);
    const uint size = run_size(tile);
    offer_runs(total_of_run(run, size, BOUND), tile, CHAIN, cells, BOUND);
    const Total before = up_to_item(before_tile(tile, CHAIN, cells, BOUND), cells, BOUND);

    STAGED ELEMENT* results = output_run(output, tile, staging);
    if (exclusive) {
        scan_exclusively(before.exists ? combine(INITIAL, before.value) : INITIAL, run, size, results, BOUND);
    } else {
        scan_inclusively(before, run, size, results, BOUND);
    }
    write_tile(staging, tile, output);
    REPORT_STRAY_READS();
}
