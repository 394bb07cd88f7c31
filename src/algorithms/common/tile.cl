// How every algorithm divides its array: a work-group takes a tile, of which each of its GROUP_SIZE
// work-items takes ITEMS elements. On a CPU a group is one work-item, which walks through a long tile.
#pragma once

#define TILE_SIZE (GROUP_SIZE * ITEMS)
#define SERIAL (GROUP_SIZE == 1)
#define LOCAL_TILE_SIZE (SERIAL ? 1 : TILE_SIZE)
#define GROUP_KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define UNROLLED _Pragma("unroll")

#define PASTE(left, right) left##right
/// The bits of `value` as a `type` of the same size.
#define AS(type, value) PASTE(as_, type)(value)

/// PACK elements, to be stored whole. A GPU is slow to access narrow elements one by one.
#define PACK_OF(type)                                                                                        \
    union {                                                                                                  \
        OUTPUT_PACK whole;                                                                                   \
        type elements[PACK];                                                                                 \
    }

typedef struct {
    ulong first;
    uint size; // only the last tile is not full
    uint index;
} Tile;

static Tile tile_at(uint index, ulong count) {
    Tile tile;
    tile.index = index;
    tile.first = (ulong)index * TILE_SIZE;
    tile.size = (uint)min(count - tile.first, (ulong)TILE_SIZE);
    return tile;
}

/// Where each group takes `share` neighbouring tiles, this is the index after the caller's last one.
static uint end_of_share(uint share, ulong count) {
    return (uint)min((ulong)(get_group_id(0) + 1) * share, (count + TILE_SIZE - 1) / TILE_SIZE);
}

static bool is_last_tile(Tile tile, ulong count) {
    return tile.first + tile.size == count;
}

static uint item_id(void) {
    return SERIAL ? 0 : (uint)get_local_id(0);
}

/// A work-item's run is its ITEMS neighbouring elements. In the last tile, runs may be short or empty.
static uint run_start(void) {
    return item_id() * ITEMS;
}

static uint run_size(Tile tile) {
    return min(tile.size - min(run_start(), tile.size), (uint)ITEMS);
}

/// The number of runs that are not empty.
static uint run_count(Tile tile) {
    return SERIAL ? 1 : (tile.size + ITEMS - 1) / ITEMS;
}

static void sync_group(void) {
#if !SERIAL
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}
