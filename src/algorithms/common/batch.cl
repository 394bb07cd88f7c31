// Reading a tile in stripes, where the order of its elements does not matter:
//
//     for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
//         ELEMENT batch[BATCH];
//         const uint loaded = load_batch(tile, start, batch, SOURCE);
#pragma once

#include "tile.cl"

// The input's type, which may be narrower.
#ifndef STORED
#define STORED ELEMENT
#endif

// What input_at() needs.
#ifndef SOURCE
#define SOURCE BOUND
#define SOURCE_PARAMETERS BOUND_PARAMETERS
#endif

// A GPU needs many loads in flight. A CPU's compiler vectorizes a plain loop.
#define BATCH (SERIAL ? 1 : ITEMS)
#define BATCH_STRIDE (BATCH * GROUP_SIZE)

/// Loads the tile's elements start, start + GROUP_SIZE and so on, and returns how many of them exist. The
/// rest of the batch repeats the first.
static uint load_stripe(Tile tile, uint start, ELEMENT* batch, SOURCE_PARAMETERS) {
    const uint loaded = BATCH == 1 ? 1 : min((tile.size - start + GROUP_SIZE - 1) / GROUP_SIZE, (uint)BATCH);
    UNROLLED for (uint k = 0; k < BATCH; ++k) {
        batch[k] = input_at(tile.first + start + (k < loaded ? k * GROUP_SIZE : 0));
    }
    return loaded;
}

/// Like load_stripe(), but a full tile's elements may be dealt to the batches in another way.
static uint load_batch(Tile tile, uint start, ELEMENT* batch, SOURCE_PARAMETERS) {
    if (BATCH > 1 && tile.size < TILE_SIZE) {
        return load_stripe(tile, start, batch, SOURCE);
    }
#if PACK > 1 && !SERIAL
    UNROLLED for (uint k = 0; k < BATCH / PACK; ++k) {
        STORED pack[PACK];
        input_pack(tile.first / PACK + start + k * GROUP_SIZE, pack);
        UNROLLED for (uint lane = 0; lane < PACK; ++lane) {
            batch[k * PACK + lane] = pack[lane];
        }
    }
#else
    UNROLLED for (uint k = 0; k < BATCH; ++k) {
        batch[k] = input_at(tile.first + start + k * GROUP_SIZE);
    }
#endif
    return BATCH;
}
