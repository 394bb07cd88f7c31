// Where a tile's keys go, on any device. Before each pass, `count_digits` fills `places` with a row for each
// digit and a column for each tile, and the host scans it.
#pragma once

#define PLACE_PARAMETERS __global const INDEX* places
#define PLACES places

static ulong place_index(uint digit, Tile tile) {
    return (ulong)digit * get_num_groups(0) + tile.index;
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
        const uint loaded = load_batch(tile, start, batch, SOURCE);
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

static Tile claim_keys(ulong count, PLACE_PARAMETERS, __local uint* ticket) {
    return tile_at(get_group_id(0), count);
}

static INDEX known_place(uint digit, Tile tile, uint pass, __global const uint* census, PLACE_PARAMETERS) {
    return places[place_index(digit, tile)];
}

static void offer_digit(uint digit, uint keys, Tile tile, PLACE_PARAMETERS) {}

static uint awaited_place(uint digit, uint keys, Tile tile, PLACE_PARAMETERS) {
    return 0;
}
