// Finds the first key of the lowest score: each group finds its first tile with its lowest score, and then
// one group searches the best of those tiles.
#define ELEMENT KEY

#include "../common/batch.cl"
#include "../common/rank.cl"

/// A score and an index.
typedef ulong2 Carry;

static Carry combine(Carry one, Carry other) {
    return other.x < one.x || (other.x == one.x && other.y < one.y) ? other : one;
}

#include "../common/group_scan.cl"

/// Adding 1 takes a NaN from the highest rank to the lowest.
static KEY score_of(KEY key) {
    return rank_of(key) + KEY_IS_FLOAT;
}

/// The whole group calls this.
static Carry best_in_group(Carry own, __local Carry* cells) {
    scan_group(own, cells);
    return total_of_first(GROUP_SIZE, cells);
}

/// The lowest score of the caller's stripe of a tile.
static KEY lowest_in_stripe(__global const STORED* keys, Tile tile) {
    KEY lowest = ALL_BITS;
    for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
        KEY batch[BATCH];
        load_batch(keys, tile, start, batch);
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            const KEY score = score_of(batch[k]);
            lowest = score < lowest ? score : lowest;
        }
    }
    return lowest;
}

GROUP_KERNEL void score_tiles(__global const STORED* keys, ulong keys_offset, ulong count, uint share,
                              __global ulong2* best_tiles) {
    __local Carry cells[GROUP_SIZE];
    Carry best = ULONG_MAX;
    for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
        best = combine(best, (Carry)(lowest_in_stripe(keys + keys_offset, tile_at(index, count)), index));
    }
    store_group_total(best, GROUP_SIZE, cells, best_tiles + get_group_id(0));
}

/// One group sets `found` to the index and the key.
GROUP_KERNEL void locate(__global const STORED* keys, ulong keys_offset, ulong count,
                         __global const ulong2* best_tiles, uint groups, __global ulong* found) {
    __local Carry tile_cells[GROUP_SIZE];
    __local Carry key_cells[GROUP_SIZE];
    keys += keys_offset;

    Carry best_tile = ULONG_MAX;
    for (uint i = item_id(); i < groups; i += GROUP_SIZE) {
        best_tile = combine(best_tile, best_tiles[i]);
    }
    const Tile tile = tile_at((uint)best_in_group(best_tile, tile_cells).y, count);

    Carry best_key = ULONG_MAX;
    for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
        KEY batch[BATCH];
        load_batch(keys, tile, start, batch);
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            best_key = combine(best_key, (Carry)(score_of(batch[k]), tile.first + start + k * GROUP_SIZE));
        }
    }
    const ulong index = best_in_group(best_key, key_cells).y;
    if (item_id() == 0) {
        found[0] = index;
        found[1] = keys[index];
    }
}
