// Reading a tile in stripes, where the order of its elements does not matter:
//
//     for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
//         ELEMENT batch[BATCH];
//         const uint loaded = load_batch(input, tile, start, batch);
#pragma once

#include "tile.cl"

// A GPU needs many loads in flight. A CPU's compiler vectorizes a plain loop, so the including file sets
// SERIAL_BATCH, a divisor of ITEMS, only where a part of its work cannot be vectorized.
#ifndef SERIAL_BATCH
#define SERIAL_BATCH 1
#endif
// The type in memory, which may be narrower.
#ifndef STORED
#define STORED ELEMENT
#endif
#define BATCH (SERIAL ? SERIAL_BATCH : ITEMS)
#define BATCH_STRIDE (BATCH * GROUP_SIZE)

/// Where a group takes `share` neighbouring tiles, this is the index after its last one.
static uint end_of_share(uint share, ulong count) {
    return (uint)min((ulong)(get_group_id(0) + 1) * share, (count + TILE_SIZE - 1) / TILE_SIZE);
}

/// Loads the tile's elements start, start + GROUP_SIZE and so on, and returns how many of them exist. The
/// rest of the batch repeats the first.
static uint load_batch(__global const STORED* input, Tile tile, uint start, ELEMENT* batch) {
    __global const STORED* source = input + tile.first + start;
    if (BATCH == 1 || tile.size == TILE_SIZE) {
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            batch[k] = source[k * GROUP_SIZE];
        }
        return BATCH;
    }
    const uint loaded = min((tile.size - start + GROUP_SIZE - 1) / GROUP_SIZE, (uint)BATCH);
    UNROLLED for (uint k = 0; k < BATCH; ++k) {
        batch[k] = source[k < loaded ? k * GROUP_SIZE : 0];
    }
    return loaded;
}
