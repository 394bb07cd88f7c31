// A scan of the values that starts again at each head: the first of a stretch of equal keys. Nothing is
// written from `capacity` on.
#include "../common/output_count.cl"
#include "../common/rank.cl"
#include "../common/stretch_carry.cl"

// Room for a tile's keys or its values. Mesa 22 gets an array of unions wrong.
typedef ulong Slot;
#define WIDEST (sizeof(KEY) > sizeof(ELEMENT) ? sizeof(KEY) : sizeof(ELEMENT))
#define SLOTS(name)                                                                                          \
    __local Slot name[(LOCAL_TILE_SIZE * WIDEST + 7) / 8]                                                    \
        __attribute__((aligned(__alignof__(ELEMENT) > 8 ? __alignof__(ELEMENT) : 8)))

#include "../common/chain.cl"

// Each defines summarize_run(), and sweep_tile(), which returns the carry up to the tile's end. A tile
// writes the key of each of its heads, and the total of the stretch that ends before it.
#if SERIAL
#include "tile_serial.cl"
#else
#include "tile_group.cl"
#endif

#if !LOOK_BACK
GROUP_KERNEL void summarize(BOUND_FROM_HOST, ulong count, CHAIN_PARAMETERS) {
    SLOTS(slots);
    __local Carry cells[GROUP_SIZE];
    START_READING();
    const Tile tile = tile_at(get_group_id(0), count);
    store_tile_total(summarize_run(tile, slots, BOUND), tile, CHAIN, cells, BOUND);
}
#endif

GROUP_KERNEL void sweep(BOUND_FROM_HOST, ulong count, CHAIN_PARAMETERS, __global KEY* unique_keys,
                        ulong unique_keys_offset, __global ELEMENT* totals, ulong totals_offset,
                        ulong capacity, __global ulong* stretches, ulong stretches_offset) {
    SLOTS(slots);
    __local ushort head_places[LOCAL_TILE_SIZE];
    __local Carry cells[CHAIN_CELLS];
    __local uint ticket;
    START_READING();
    totals += totals_offset;
    const Tile tile = claim_tile(count, CHAIN, &ticket);
    FOR_STREAMED_ARRAYS(PREFETCH_AHEAD);
    const Carry through = sweep_tile(tile, CHAIN, unique_keys + unique_keys_offset, totals, capacity, slots,
                                     head_places, cells, BOUND);
    REPORT_STRAY_READS();
    if (is_last_tile(tile, count) && item_id() == 0) {
        deliver_count(through.x, capacity, stretches + stretches_offset, BOUND);
        if (through.x <= capacity) {
            totals[through.x - 1] = total_in(through);
        }
    }
}
