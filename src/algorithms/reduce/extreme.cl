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
    return rank_of(key) + (KEY_FLOAT_SIZE != 0);
}

/// The whole group calls this.
static Carry best_in_group(Carry own, __local Carry* cells, BOUND_PARAMETERS) {
    scan_group(own, cells, BOUND);
    return total_of_first(GROUP_SIZE, cells, BOUND);
}

/// The lowest score of the caller's batches of a tile.
static KEY lowest_in_batches(Tile tile, BOUND_PARAMETERS) {
    KEY lowest = ALL_BITS;
    for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
        KEY batch[BATCH];
        load_batch(tile, start, batch, SOURCE);
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            const KEY score = score_of(batch[k]);
            lowest = score < lowest ? score : lowest;
        }
    }
    return lowest;
}

/// The caller's lowest score in a tile, and its first place there.
static Carry best_in_stripe(Tile tile, BOUND_PARAMETERS) {
    Carry best = (Carry)(ALL_BITS, item_id());
    for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
        KEY batch[BATCH];
        load_stripe(tile, start, batch, SOURCE);
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            const KEY score = score_of(batch[k]);
            best = score < best.x ? (Carry)(score, start + k * GROUP_SIZE) : best;
        }
    }
    return best;
}

/// Each group takes `share` tiles. Either the index or the key is written.
GROUP_KERNEL void find_extreme(BOUND_FROM_HOST, ulong count, uint share, ZEROS, uint wants_index,
                               __global ulong* found_index, ulong index_offset, __global STORED* found_key,
                               ulong key_offset) {
    __local Carry cells[GROUP_SIZE];
    __local Carry key_cells[GROUP_SIZE];
    __local uint is_last;
    START_READING();
    CLEAR_NEXT_ZEROS();

    Carry best = (Carry)(ALL_BITS, get_group_id(0) * share);
    if (count > TILE_SIZE) {
        for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
            const KEY lowest = lowest_in_batches(tile_at(index, count), BOUND);
            best = lowest < best.x ? (Carry)(lowest, index) : best;
        }
    }
    REPORT_STRAY_READS();
    const Total best_tile = gather(best_in_group(best, cells, BOUND), zeros, &is_last, cells, BOUND);
    if (!best_tile.exists) {
        return;
    }

    const Tile tile = tile_at((uint)best_tile.value.y, count);
    const ulong index = tile.first + best_in_group(best_in_stripe(tile, BOUND), key_cells, BOUND).y;
    if (item_id() == 0 && wants_index) {
        found_index[index_offset] = index;
    } else if (item_id() == 0) {
        found_key[key_offset] = input_at(index);
    }
    REPORT_STRAY_READS();
}
