// Reading a tile in stripes, where the order of its elements does not matter:
//
//     for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
//         ELEMENT batch[BATCH];
//         const uint loaded = load_batch(input, tile, start, batch);
#pragma once

#include "tile.cl"

// The type in memory, which may be narrower.
#ifndef STORED
#define STORED ELEMENT
#endif

// A GPU needs many loads in flight. A CPU's compiler vectorizes a plain loop.
#define BATCH (SERIAL ? 1 : ITEMS)
#define BATCH_STRIDE (BATCH * GROUP_SIZE)

/// Loads the tile's elements start, start + GROUP_SIZE and so on, and returns how many of them exist. The
/// rest of the batch repeats the first.
static uint load_stripe(__global const STORED* input, Tile tile, uint start, ELEMENT* batch) {
    __global const STORED* source = input + tile.first + start;
    const uint loaded = BATCH == 1 ? 1 : min((tile.size - start + GROUP_SIZE - 1) / GROUP_SIZE, (uint)BATCH);
    UNROLLED for (uint k = 0; k < BATCH; ++k) {
        batch[k] = source[k < loaded ? k * GROUP_SIZE : 0];
    }
    return loaded;
}

/// Like load_stripe(), but a full tile's elements may be dealt to the batches in another way.
static uint load_batch(__global const STORED* input, Tile tile, uint start, ELEMENT* batch) {
    if (BATCH > 1 && tile.size < TILE_SIZE) {
        return load_stripe(input, tile, start, batch);
    }
#if PACK > 1 && !SERIAL
    __global const STORED_PACK* source = (__global const STORED_PACK*)(input + tile.first) + start;
    UNROLLED for (uint k = 0; k < BATCH / PACK; ++k) {
        PACK_OF(STORED) pack;
        pack.whole = source[k * GROUP_SIZE];
        UNROLLED for (uint lane = 0; lane < PACK; ++lane) {
            batch[k * PACK + lane] = pack.elements[lane];
        }
    }
#else
    UNROLLED for (uint k = 0; k < BATCH; ++k) {
        batch[k] = (input + tile.first + start)[k * GROUP_SIZE];
    }
#endif
    return BATCH;
}
