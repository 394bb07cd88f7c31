// Copies the elements that meet condition(), or with UNIQUE, the keys that differ from the one before. With
// PARTITION, the others follow those. Nothing is written from `capacity` on.
#include "../common/output_count.cl"
#include "../common/staging.cl"

/// A number of kept elements.
typedef INDEX Carry;

#define combine(earlier, later) ((earlier) + (later))

#include "../common/chain.cl"

#if UNIQUE

#include "../common/rank.cl"

/// Whether element `i` of the caller's run is kept.
static bool is_kept(ELEMENT element, Run run, uint i, Tile tile, BOUND_PARAMETERS) {
    if (i == 0 && item_id() == 0) {
        return tile.index == 0 || rank_of(element) != rank_of(input_at(tile.first - 1));
    }
    return rank_of(element) != rank_of(IN_RUN(run - 1, i));
}

#else

static bool is_kept(ELEMENT element, Run run, uint i, Tile tile, BOUND_PARAMETERS) {
    return condition(element, tile.first + run_start() + i);
}

#endif

#if !LOOK_BACK
GROUP_KERNEL void summarize(BOUND_FROM_HOST, ulong count, CHAIN_PARAMETERS) {
    STAGING(staging);
    __local Carry cells[GROUP_SIZE];
    START_READING();
    const Tile tile = tile_at(get_group_id(0), count);
    const Run run = stage_run(tile, staging, BOUND);
    const uint size = run_size(tile);
    uint kept = size != 0 && is_kept(IN_RUN(run, 0), run, 0, tile, BOUND);
    for (uint i = 1; i < size; ++i) {
        kept += is_kept(IN_RUN(run, i), run, i, tile, BOUND);
    }
    REPORT_STRAY_READS();
    store_tile_total(kept, tile, CHAIN, cells, BOUND);
}
#endif

#if SERIAL

/// Returns the number of elements kept up to the tile's end. A partition's others start at `kept_in_all`.
static ulong copy_tile(Tile tile, CHAIN_PARAMETERS, __global ELEMENT* output, ulong capacity,
                       ulong kept_in_all, __local ELEMENT* staging, __local Carry* cells, BOUND_PARAMETERS) {
    const ulong end = through_tile(tile, CHAIN);
    const ulong limit = min(end, capacity);
    ulong place = before_tile(tile, CHAIN, cells, BOUND).value;
    // A branch would be hard to predict. So an element that is not kept is overwritten by the next.
    for (uint i = 0; i < tile.size && (PARTITION || place < limit); ++i) {
        const ELEMENT element = input_at(tile.first + i);
        const bool keeps = is_kept(element, tile.first, i, tile, BOUND);
        output[!PARTITION || keeps ? place : min(kept_in_all + tile.first + i - place, capacity - 1)] =
            element;
        place += keeps;
    }
    return end;
}

#else

static ulong copy_tile(Tile tile, CHAIN_PARAMETERS, __global ELEMENT* output, ulong capacity,
                       ulong kept_in_all, __local ELEMENT* staging, __local Carry* cells, BOUND_PARAMETERS) {
    const Run run = stage_run(tile, staging, BOUND);
    const uint size = run_size(tile);
    ELEMENT elements[ITEMS];
    ulong kept = 0; // a bit for each element
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        elements[i] = run[i];
        if (i < size && is_kept(elements[i], run, i, tile, BOUND)) {
            kept |= 1UL << i;
        }
    }
    offer_runs((Carry)popcount(kept), tile, CHAIN, cells, BOUND);

    const uint kept_in_tile = (uint)total_of_first(GROUP_SIZE, cells, BOUND);
    uint place = (uint)up_to_item(no_total(), cells, BOUND).value;
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        if (kept >> i & 1) {
            staging[place++] = elements[i];
        } else if (PARTITION) {
            staging[kept_in_tile + run_start() + i - place] = elements[i];
        }
    }
    const ulong kept_before = before_tile(tile, CHAIN, cells, BOUND).value;
    const ulong start = min(kept_before, capacity);
    write_staged(staging, (uint)min((ulong)kept_in_tile, capacity - start), output + start);
#if PARTITION
    const ulong others = min(kept_in_all + tile.first - kept_before, capacity);
    write_staged(staging + kept_in_tile, (uint)min((ulong)tile.size - kept_in_tile, capacity - others),
                 output + others);
#endif
    return kept_before + kept_in_tile;
}

#endif

/// For a partition, `counted` has the number of kept elements.
GROUP_KERNEL void sweep(BOUND_FROM_HOST, ulong count, CHAIN_PARAMETERS, __global ELEMENT* output,
                        ulong output_offset, ulong capacity, __global ulong* result, ulong result_offset
#if PARTITION
                        ,
                        __global const ulong* counted
#endif
) {
    STAGING(staging);
    __local Carry cells[CHAIN_CELLS];
    __local uint ticket;
    START_READING();
#if PARTITION
    const ulong kept_in_all = *counted;
#else
    const ulong kept_in_all = 0;
#endif
    const Tile tile = claim_tile(count, CHAIN, &ticket);
    FOR_STREAMED_ARRAYS(PREFETCH_AHEAD);
    const ulong kept =
        copy_tile(tile, CHAIN, output + output_offset, capacity, kept_in_all, staging, cells, BOUND);
    REPORT_STRAY_READS();
    if (is_last_tile(tile, count) && item_id() == 0) {
        deliver_count(kept, capacity, result + result_offset, BOUND);
    }
}
