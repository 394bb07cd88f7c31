// Finds the first key of the lowest score: each group finds its first tile with its lowest score, and then
// the last group searches the best of those tiles.
#define ELEMENT KEY

#include "../common/batch.cl"
#include "../common/rank.cl"

/// A score and an index.
typedef CARRY Carry;

static Carry combine(Carry one, Carry other) {
    return other.x < one.x || (other.x == one.x && other.y < one.y) ? other : one;
}

#include "../common/gather.cl"

/// Adding 1 takes a NaN from the highest rank to the lowest.
static KEY score_of(KEY key) {
    return rank_of(key) + KEY_IS_FLOAT;
}

/// The whole group calls this.
static Carry best_in_group(Carry own, __local Carry* cells) {
    scan_group(own, cells);
    return total_of_first(GROUP_SIZE, cells);
}

/// The lowest score of the caller's batches of a tile.
static KEY lowest_in_batches(__global const STORED* keys, Tile tile) {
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

/// The caller's lowest score in a tile, and its first place there.
static Carry best_in_stripe(__global const STORED* keys, Tile tile) {
    Carry best = (Carry)(ALL_BITS, item_id());
    for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
        KEY batch[BATCH];
        load_stripe(keys, tile, start, batch);
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            const KEY score = score_of(batch[k]);
            best = score < best.x ? (Carry)(score, start + k * GROUP_SIZE) : best;
        }
    }
    return best;
}

/// Each group takes `share` tiles. `found` gets the index and the key.
GROUP_KERNEL void find_extreme(__global const STORED* keys, ulong keys_offset, ulong count, uint share, ZEROS,
                               __global ulong* found) {
    __local Carry cells[GROUP_SIZE];
    __local Carry key_cells[GROUP_SIZE];
    __local uint is_last;
    keys += keys_offset;
    CLEAR_NEXT_ZEROS();

    Carry best = (Carry)(ALL_BITS, get_group_id(0) * share);
    if (count > TILE_SIZE) {
        for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
            const KEY lowest = lowest_in_batches(keys, tile_at(index, count));
            best = lowest < best.x ? (Carry)(lowest, index) : best;
        }
    }
    const Total best_tile = gather(best_in_group(best, cells), zeros, &is_last, cells);
    if (!best_tile.exists) {
        return;
    }

    const Tile tile = tile_at((uint)best_tile.value.y, count);
    const ulong index = tile.first + best_in_group(best_in_stripe(keys, tile), key_cells).y;
    if (item_id() == 0) {
        found[0] = index;
        found[1] = keys[index];
    }
}
