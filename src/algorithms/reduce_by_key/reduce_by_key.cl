// A scan of the values that starts again at each head: the first of a stretch of equal keys. Nothing is
// written from `capacity` on.
#include "../common/rank.cl"
#include "../common/staging.cl"

/// The number of heads, and the bits of the total since the last of them: two of type CARRY_HALF.
typedef CARRY Carry;

static Carry carry_of(CARRY_HALF heads, ELEMENT total) {
    return (Carry)(heads, (CARRY_HALF)AS(ELEMENT_BITS, total));
}

static ELEMENT total_in(Carry carry) {
    return AS(ELEMENT, (ELEMENT_BITS)carry.y);
}

static Carry combine(Carry earlier, Carry later) {
    return carry_of(earlier.x + later.x,
                    later.x != 0 ? total_in(later) : operation(total_in(earlier), total_in(later)));
}

#include "../common/chain.cl"

// Each defines summarize_run(), and sweep_tile(), which returns the carry up to the tile's end. A tile
// writes the key of each of its heads, and the total of the stretch that ends before it.
#if SERIAL
#include "tile_serial.cl"
#else
#include "tile_group.cl"
#endif

#if !LOOK_BACK
GROUP_KERNEL void summarize(__global const KEY* keys, ulong keys_offset, __global const ELEMENT* values,
                            ulong values_offset, ulong count, CHAIN_PARAMETERS) {
    __local WIDEST slots[STAGING_SIZE];
    __local Carry cells[GROUP_SIZE];
    const Tile tile = tile_at(get_group_id(0), count);
    store_tile_total(summarize_run(keys + keys_offset, values + values_offset, tile, slots), tile, CHAIN,
                     cells);
}
#endif

GROUP_KERNEL void sweep(__global const KEY* keys, ulong keys_offset, __global const ELEMENT* values,
                        ulong values_offset, ulong count, CHAIN_PARAMETERS, __global KEY* unique_keys,
                        ulong unique_keys_offset, __global ELEMENT* totals, ulong totals_offset,
                        ulong capacity, __global ulong* stretches) {
    __local WIDEST slots[STAGING_SIZE];
    __local ushort head_places[STAGING_SIZE];
    __local Carry cells[CHAIN_CELLS];
    __local uint ticket;
    keys += keys_offset;
    values += values_offset;
    totals += totals_offset;
    const Tile tile = claim_tile(count, CHAIN, &ticket);
    prefetch_ahead(keys, sizeof(KEY), tile);
    prefetch_ahead(values, sizeof(ELEMENT), tile);
    const Carry through = sweep_tile(keys, values, tile, CHAIN, unique_keys + unique_keys_offset, totals,
                                     capacity, slots, head_places, cells);
    if (is_last_tile(tile, count) && item_id() == 0) {
        *stretches = through.x;
        if (through.x <= capacity) {
            totals[through.x - 1] = total_in(through);
        }
    }
}
