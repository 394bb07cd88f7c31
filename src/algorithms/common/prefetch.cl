// Groups that wait for each other load nothing meanwhile. So each asks NVIDIA's L2 cache for the tile
// PREFETCH_TILES places on, which keeps memory busy and that tile's wait short.
#pragma once

#include "tile.cl"

#define CACHE_LINE 128

static void prefetch_tile(__global const void* input, uint element_size, uint index) {
#if PREFETCH_TILES
    const uint tile_bytes = TILE_SIZE * element_size;
    if (index + 1 < get_num_groups(0)) {
        __global const uchar* bytes = (__global const uchar*)input + (ulong)index * tile_bytes;
        for (uint byte = item_id() * CACHE_LINE; byte < tile_bytes; byte += GROUP_SIZE * CACHE_LINE) {
            __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(bytes + byte));
        }
    }
#endif
}

/// Needs a `tile` in its scope.
#define PREFETCH_AHEAD(input) prefetch_tile(input, sizeof *(input), tile.index + PREFETCH_TILES)
