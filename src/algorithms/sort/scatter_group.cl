// A GPU's half of radix.cl. A group sorts its tile by the digit in local memory, so that neighbouring
// work-items write neighbouring keys. Each warp holds ITEMS consecutive rows of WARP keys.
#pragma once

#include "../common/prefetch.cl"
#include "warp_places.cl"

#define SCATTER_COUNTERS (WARPS * WARP_COUNTERS)

// The digits whose bookkeeping one work-item does.
#define OWNED_DIGITS ((DIGITS + GROUP_SIZE - 1) / GROUP_SIZE)

/// The caller's element in its warp's first row.
static uint first_in_rows(void) {
    return item_id() / WARP * WARP * ITEMS + lane_id();
}

/// Fills a short tile up with keys that sort behind all others.
static void load_keys(__global const KEY* keys, uint size, KEY* own_keys) {
    UNROLLED for (uint row = 0; row < ITEMS; ++row) {
        const bool exists = size == TILE_SIZE || first_in_rows() + row * WARP < size;
        own_keys[row] = exists ? (keys + first_in_rows())[row * WARP] : LAST_KEY;
    }
}

/// Turns the warps' counts of each digit into their first places in the sorted tile, and sets `moves` to how
/// far each digit's keys are known to go from there. `owned` gets the tile's counts of the caller's digits.
/// The whole group calls this.
static void lay_out_tile(__local uint* counters, Tile tile, uint pass, __global const uint* census,
                         PLACE_PARAMETERS, uint* owned, __local INDEX* moves, __local Carry* cells) {
    const uint first_digit = item_id() * OWNED_DIGITS;
    INDEX targets[OWNED_DIGITS];
    UNROLLED for (uint k = 0; k < OWNED_DIGITS; ++k) {
        targets[k] = first_digit < DIGITS ? known_place(first_digit + k, tile, pass, census, PLACES) : 0;
    }
    sync_group();

    uint owned_keys = 0;
    if (first_digit < DIGITS) {
        UNROLLED for (uint k = 0; k < OWNED_DIGITS; ++k) {
            owned[k] = 0;
            UNROLLED for (uint warp = 0; warp < WARPS; ++warp) {
                owned[k] += counters[warp * WARP_COUNTERS + first_digit + k];
            }
            offer_digit(first_digit + k, owned[k], tile, PLACES);
            owned_keys += owned[k];
        }
    }
    scan_group(owned_keys, cells, BOUND);

    if (first_digit < DIGITS) {
        uint place = up_to_item(no_total(), cells, BOUND).value;
        UNROLLED for (uint k = 0; k < OWNED_DIGITS; ++k) {
            moves[first_digit + k] = targets[k] - place;
            UNROLLED for (uint warp = 0; warp < WARPS; ++warp) {
                __local uint* counter = counters + warp * WARP_COUNTERS + first_digit + k;
                const uint keys_in_warp = *counter;
                *counter = place;
                place += keys_in_warp;
            }
        }
    }
    sync_group();
}

/// The later this is called, the less it waits.
static void settle_moves(const uint* owned, Tile tile, PLACE_PARAMETERS, __local INDEX* moves) {
    const uint first_digit = item_id() * OWNED_DIGITS;
    if (ONE_SWEEP && first_digit < DIGITS) {
        UNROLLED for (uint k = 0; k < OWNED_DIGITS; ++k) {
            moves[first_digit + k] += awaited_place(first_digit + k, owned[k], tile, PLACES);
        }
    }
}

/// Leaves the digits of the caller's stripe in `digits`, four to a word.
static void write_keys(__local const Slot* slots, uint size, uint shift, __local const INDEX* moves,
                       __global KEY* sorted_keys, uint* digits) {
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const uint i = k * GROUP_SIZE + item_id();
        const KEY key = (KEY)slots[i];
        const uint digit = digit_of(key, shift);
        digits[k / 4] = (k % 4 == 0 ? 0 : digits[k / 4]) | digit << k % 4 * DIGIT_BITS;
        const INDEX place = moves[digit] + i;
        if (i < size) {
            sorted_keys[place] = key;
        }
    }
}

/// Sends each value the way that its key went. The whole group calls this.
static void move_values(__global const VALUE* values, uint size, const uint* tile_places, const uint* digits,
                        __local Slot* slots, __local const INDEX* moves, __global VALUE* sorted_values) {
    VALUE own_values[ITEMS];
    UNROLLED for (uint row = 0; row < ITEMS; ++row) {
        own_values[row] = first_in_rows() + row * WARP < size ? (values + first_in_rows())[row * WARP] : 0;
    }
    sync_group();
    UNROLLED for (uint row = 0; row < ITEMS; ++row) {
        slots[tile_places[row]] = own_values[row];
    }
    sync_group();
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const uint i = k * GROUP_SIZE + item_id();
        const INDEX place = moves[(digits[k / 4] >> k % 4 * DIGIT_BITS) % DIGITS] + i;
        if (i < size) {
            sorted_values[place] = (VALUE)slots[i];
        }
    }
}

static void scatter_tile(__global const KEY* keys, __global const VALUE* values, Tile tile, uint pass,
                         __global const uint* census, PLACE_PARAMETERS, __global KEY* sorted_keys,
                         __global VALUE* sorted_values, __local Slot* slots, __local uint* counters,
                         __local INDEX* moves, __local uint* cells) {
    const uint shift = pass * DIGIT_BITS;
    PREFETCH_AHEAD(keys);
    if (HAS_VALUES) {
        prefetch_tile(values, sizeof(VALUE), tile.index);
    }
    keys += tile.first;

    KEY own_keys[ITEMS];
    if (tile.size == TILE_SIZE) {
        load_keys(keys, TILE_SIZE, own_keys); // the constant takes the checks out
    } else {
        load_keys(keys, tile.size, own_keys);
    }

    clear_counters(counters, SCATTER_COUNTERS);
    __local uint* warp_counters = counters + item_id() / WARP * WARP_COUNTERS;
    UNROLLED for (uint row = 0; row < ITEMS; ++row) {
        count_one(warp_counters + digit_of(own_keys[row], shift));
    }
    uint owned[OWNED_DIGITS];
    lay_out_tile(counters, tile, pass, census, PLACES, owned, moves, cells);

    uint tile_places[ITEMS];
#if PTX // some compilers take seconds over the copies of a barrier
    UNROLLED
#endif
    for (uint row = 0; row < ITEMS; ++row) {
        tile_places[row] = take_place(digit_of(own_keys[row], shift), warp_counters);
        slots[tile_places[row]] = own_keys[row];
    }
    settle_moves(owned, tile, PLACES, moves);
    sync_group();

    uint digits[(ITEMS + 3) / 4];
    write_keys(slots, tile.size, shift, moves, sorted_keys, digits);
#if HAS_VALUES
    move_values(values + tile.first, tile.size, tile_places, digits, slots, moves, sorted_values);
#endif
}
