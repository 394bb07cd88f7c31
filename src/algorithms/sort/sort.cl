// One pass of a radix sort, from the lowest digit up. `count_digits` fills `places` with a row for each digit
// and a column for each tile; the host scans it; `scatter` then finds there where a tile's keys go.
#define ELEMENT KEY

#include "../common/batch.cl"
#include "../common/counters.cl"
#include "../common/rank.cl"

#define DIGITS (1 << DIGIT_BITS)

static uint digit_of(KEY key, uint shift) {
    return (uint)(rank_of(key) >> shift) % DIGITS;
}

static ulong place_index(uint digit, Tile tile) {
    return (ulong)digit * get_num_groups(0) + tile.index;
}

GROUP_KERNEL void count_digits(__global const KEY* keys, ulong keys_offset, ulong count, uint shift,
                               __global INDEX* places) {
    __local uint counters[DIGITS];
    const Tile tile = tile_at(get_group_id(0), count);
    clear_counters(counters, DIGITS);
    for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
        KEY batch[BATCH];
        const uint loaded = load_batch(keys + keys_offset, tile, start, batch);
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            if (k < loaded) {
                count_one(counters + digit_of(batch[k], shift));
            }
        }
    }
    sync_group();
    for (uint digit = item_id(); digit < DIGITS; digit += GROUP_SIZE) {
        places[place_index(digit, tile)] = counters[digit];
    }
}

#if SERIAL
#include "scatter_serial.cl"
#else
#include "scatter_group.cl"
#endif
