// One pass of a radix sort, from the lowest digit up. `count_digits` fills `places` with a row for each digit
// and a column for each tile; the host scans it; `scatter` then finds there where a tile's keys go.
//
// The first pass also finds the digits in which any keys differ, and passes over the others do nothing. So
// only the device knows whether the keys are in the caller's array or in the spare one.
#define ELEMENT KEY

#include "../common/batch.cl"
#include "../common/counters.cl"
#include "../common/rank.cl"
#include "../common/zeros.cl"

#define DIGITS (1 << DIGIT_BITS)
#define PASSES (8 * sizeof(KEY) / DIGIT_BITS)

static uint digit_of(KEY key, uint shift) {
    return (uint)(rank_of(key) >> shift) % DIGITS;
}

static ulong place_index(uint digit, Tile tile) {
    return (ulong)digit * get_num_groups(0) + tile.index;
}

/// A bit for each pass that moves the keys. Their number is even, so that the keys end where they began.
static uint moving_passes(uint pass, __global const uint* varying) {
    if (pass == 0) {
        return 1;
    }
    const uint needed = *varying | 1;
    return popcount(needed) % 2 == 0 ? needed : needed | (needed + 1);
}

static bool starts_in_spare(uint pass, uint moving) {
    return popcount(moving & ((1U << pass) - 1)) % 2 != 0;
}

/// A bit for each pass whose digit has one of the `bits`.
static uint passes_with(KEY bits) {
    uint passes = 0;
    UNROLLED for (uint pass = 0; pass < PASSES; ++pass) {
        passes |= (bits >> pass * DIGIT_BITS) % DIGITS != 0 ? 1U << pass : 0;
    }
    return passes;
}

/// The first of the `zeros` gets a bit for each pass whose digit varies.
GROUP_KERNEL void count_digits(__global const KEY* own_keys, ulong keys_offset,
                               __global const KEY* spare_keys, ulong count, uint pass, ZEROS,
                               __global INDEX* places) {
    __local uint counters[DIGITS + 1]; // the last collects the passes
    CLEAR_NEXT_ZEROS();
    const uint moving = moving_passes(pass, zeros);
    if ((moving >> pass & 1) == 0) {
        return;
    }
    __global const KEY* keys = starts_in_spare(pass, moving) ? spare_keys : own_keys + keys_offset;
    const Tile tile = tile_at(get_group_id(0), count);
    const KEY first_rank = rank_of(keys[0]);
    KEY differing = 0;
    clear_counters(counters, DIGITS + 1);
    for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
        KEY batch[BATCH];
        const uint loaded = load_batch(keys, tile, start, batch);
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            differing |= rank_of(batch[k]) ^ first_rank;
            if (k < loaded) {
                count_one(counters + digit_of(batch[k], pass * DIGIT_BITS));
            }
        }
    }
    if (pass == 0) {
        atomic_or(counters + DIGITS, passes_with(differing));
    }
    sync_group();
    for (uint digit = item_id(); digit < DIGITS; digit += GROUP_SIZE) {
        places[place_index(digit, tile)] = counters[digit];
    }
    if (pass == 0 && item_id() == 0) {
        atomic_or(zeros, counters[DIGITS]);
    }
}

// Keys and values take turns in local memory, since longer tiles write longer stretches.
typedef WIDEST Slot;

// Each defines scatter_tile(), and the number of its SCATTER_COUNTERS.
#if SERIAL
#include "scatter_serial.cl"
#else
#include "scatter_group.cl"
#endif

GROUP_KERNEL void scatter(__global KEY* own_keys, ulong keys_offset, __global KEY* spare_keys,
                          __global VALUE* own_values, ulong values_offset, __global VALUE* spare_values,
                          ulong count, uint pass, __global const uint* varying,
                          __global const INDEX* places) {
    __local Slot slots[SERIAL ? 1 : TILE_SIZE];
    __local uint counters[SCATTER_COUNTERS];
    __local INDEX moves[DIGITS];
    __local uint cells[GROUP_SIZE];
    const uint moving = moving_passes(pass, varying);
    if ((moving >> pass & 1) == 0) {
        return;
    }
    own_keys += keys_offset;
    own_values += values_offset;
    const bool back = starts_in_spare(pass, moving);
    scatter_tile(back ? spare_keys : own_keys, back ? spare_values : own_values,
                 tile_at(get_group_id(0), count), pass * DIGIT_BITS, places, back ? own_keys : spare_keys,
                 back ? own_values : spare_values, slots, counters, moves, cells);
}
