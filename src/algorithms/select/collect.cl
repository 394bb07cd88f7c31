// Copies the first `capacity` keys of a sort, in the order of the input: those below the last one's rank, and
// after them the first of those that have it. narrow.cl has found that rank, and how many lie below.
#define ELEMENT KEY

#include "../common/rank.cl"
#include "../common/staging.cl"

/// The numbers of keys below the rank, and at it.
typedef CARRY Carry;

#define combine(earlier, later) ((earlier) + (later))

#include "../common/chain.cl"

static Carry tally_run(Run run, uint size, KEY limit, BOUND_PARAMETERS) {
    uint below = 0;
    uint equal = 0;
    for (uint i = 0; i < size; ++i) {
        const KEY rank = rank_of(IN_RUN(run, i));
        below += rank < limit;
        equal += rank == limit;
    }
    return (Carry)(below, equal);
}

#if !LOOK_BACK
GROUP_KERNEL void summarize(BOUND_FROM_HOST, ulong count, __global const ulong* found, ulong found_offset,
                            CHAIN_PARAMETERS) {
    STAGING(staging);
    __local Carry cells[GROUP_SIZE];
    START_READING();
    const Tile tile = tile_at(get_group_id(0), count);
    const Run run = stage_run(tile, staging, BOUND);
    store_tile_total(tally_run(run, run_size(tile), (KEY)found[found_offset], BOUND), tile, CHAIN, cells,
                     BOUND);
}
#endif

GROUP_KERNEL void sweep(BOUND_FROM_HOST, ulong count, __global const ulong* found, ulong found_offset,
                        CHAIN_PARAMETERS, __global KEY* keys, ulong keys_offset, __global PLACE* indexes,
                        ulong indexes_offset, ulong capacity) {
    STAGING(staging);
    __local Carry cells[CHAIN_CELLS];
    __local uint ticket;
    START_READING();
    const KEY limit = (KEY)found[found_offset];
    const Tile tile = claim_tile(count, CHAIN, &ticket);
    FOR_STREAMED_ARRAYS(PREFETCH_AHEAD);
    const Run run = stage_run(tile, staging, BOUND);
    const Carry own = tally_run(run, run_size(tile), limit, BOUND);
    offer_runs(own, tile, CHAIN, cells, BOUND);
    const Carry before = up_to_item(before_tile(tile, CHAIN, cells, BOUND), cells, BOUND).value;

    ulong next_below = before.x;
    ulong next_equal = found[found_offset + 1] + before.y;
    const bool has_any = SERIAL || own.x != 0 || (own.y != 0 && next_equal < capacity);
    for (uint i = 0; has_any && i < run_size(tile); ++i) {
        const KEY key = IN_RUN(run, i);
        if (rank_of(key) <= limit) {
            const ulong place = rank_of(key) < limit ? next_below++ : next_equal++;
            if (place < capacity) {
                keys[keys_offset + place] = key;
                if (HAS_INDEXES) {
                    indexes[indexes_offset + place] = (PLACE)(tile.first + run_start() + i);
                }
            }
        }
    }
}
