// Copies the elements that meet condition(). Nothing is written from `capacity` on.
#include "../common/staging.cl"

/// A number of kept elements.
typedef INDEX Carry;

static Carry combine(Carry earlier, Carry later) {
    return earlier + later;
}

#include "../common/chain.cl"

#if !LOOK_BACK
GROUP_KERNEL void summarize(__global const ELEMENT* input, ulong input_offset, ulong count, ulong8 constants,
                            CHAIN_PARAMETERS) {
    __local ELEMENT staging[STAGING_SIZE];
    __local Carry cells[GROUP_SIZE];
    const Tile tile = tile_at(get_group_id(0), count);
    STAGED const ELEMENT* run = stage_run(input + input_offset, tile, staging);
    const uint size = run_size(tile);
    uint kept = 0;
    for (uint i = 0; i < size; ++i) {
        kept += condition(run[i], tile.first + run_start() + i, constants);
    }
    store_tile_total(kept, tile, CHAIN, cells);
}
#endif

#if SERIAL

/// Returns the number of elements kept up to the tile's end.
static ulong copy_tile(__global const ELEMENT* input, Tile tile, ulong8 constants, CHAIN_PARAMETERS,
                       __global ELEMENT* output, ulong capacity, __local ELEMENT* staging,
                       __local Carry* cells) {
    const ulong end = through_tile(tile, CHAIN);
    const ulong limit = min(end, capacity);
    // An element that is not kept is overwritten by the next, which spares a branch that is hard to predict.
    ulong place = before_tile(tile, CHAIN, cells).value;
    for (ulong i = tile.first; place < limit; ++i) {
        const ELEMENT element = input[i];
        output[place] = element;
        place += condition(element, i, constants);
    }
    return end;
}

#else

static ulong copy_tile(__global const ELEMENT* input, Tile tile, ulong8 constants, CHAIN_PARAMETERS,
                       __global ELEMENT* output, ulong capacity, __local ELEMENT* staging,
                       __local Carry* cells) {
    STAGED const ELEMENT* run = stage_run(input, tile, staging);
    const uint size = run_size(tile);
    ELEMENT elements[ITEMS];
    ulong kept = 0; // a bit for each element
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        elements[i] = i < size ? run[i] : 0;
        if (i < size && condition(elements[i], tile.first + run_start() + i, constants)) {
            kept |= 1UL << i;
        }
    }
    offer_runs((Carry)popcount(kept), tile, CHAIN, cells);

    uint place = (uint)up_to_item(no_total(), cells).value;
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        if (kept >> i & 1) {
            staging[place++] = elements[i];
        }
    }
    const ulong kept_in_tile = total_of_first(GROUP_SIZE, cells);
    const ulong kept_before = before_tile(tile, CHAIN, cells).value;
    const ulong start = min(kept_before, capacity);
    write_staged(staging, (uint)min(kept_in_tile, capacity - start), output + start);
    return kept_before + kept_in_tile;
}

#endif

GROUP_KERNEL void sweep(__global const ELEMENT* input, ulong input_offset, ulong count, ulong8 constants,
                        CHAIN_PARAMETERS, __global ELEMENT* output, ulong output_offset, ulong capacity,
                        __global ulong* kept_in_all) {
    __local ELEMENT staging[STAGING_SIZE];
    __local Carry cells[CHAIN_CELLS];
    __local uint ticket;
    const Tile tile = claim_tile(count, CHAIN, &ticket);
    prefetch_ahead(input + input_offset, sizeof(ELEMENT), tile);
    const ulong kept = copy_tile(input + input_offset, tile, constants, CHAIN, output + output_offset,
                                 capacity, staging, cells);
    if (is_last_tile(tile, count) && item_id() == 0) {
        *kept_in_all = kept;
    }
}
