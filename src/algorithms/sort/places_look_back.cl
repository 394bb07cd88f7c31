// Where a tile's keys go, on devices whose groups may wait for each other. One launch takes a census of the
// digits of all passes. In a pass, each tile posts its count of each digit at once, and later the count up to
// its end. It adds up the posts before its own, back to one of the second kind.
#pragma once

#include "../common/between_groups.cl"

#define PLACE_PARAMETERS ZEROS
#define PLACES zeros, next_zeros, zero_words

// A post holds its kind above a count of 30 bits.
#define OWN_COUNT (1U << 30)
#define RUNNING_COUNT (1U << 31)
#define POSTS_IN_FLIGHT 4

/// The first of the `zeros` gets a bit for each pass whose digit varies. After the counter come the first
/// places of each pass's digits. Each group takes `share` tiles.
GROUP_KERNEL void take_census(__global const KEY* keys, ulong keys_offset, ulong count, uint share, ZEROS) {
    __local uint counters[PASSES * DIGITS + 1]; // the last collects the passes
    __local uint cells[GROUP_SIZE];
    CLEAR_NEXT_ZEROS();
    keys += keys_offset;
    const KEY first_rank = rank_of(keys[0]);
    KEY differing = 0;
    clear_counters(counters, PASSES * DIGITS + 1);
    for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
        const Tile tile = tile_at(index, count);
        for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
            KEY batch[BATCH];
            const uint loaded = load_batch(tile, start, batch, SOURCE);
            UNROLLED for (uint k = 0; k < BATCH; ++k) {
                differing |= rank_of(batch[k]) ^ first_rank;
                if (k < loaded) {
                    UNROLLED for (uint pass = 0; pass < PASSES; ++pass) {
                        count_one(counters + pass * DIGITS + digit_of(batch[k], pass * DIGIT_BITS));
                    }
                }
            }
        }
    }
    atomic_or(counters + PASSES * DIGITS, passes_with(differing));
    sync_group();

    // A digit's place is the sum of its places among each group's keys. One scan serves all passes, since
    // each has counted all of those keys.
    const uint stretch = (PASSES * DIGITS + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint begin = min(item_id() * stretch, (uint)(PASSES * DIGITS));
    const uint end = min(begin + stretch, (uint)(PASSES * DIGITS));
    uint counted = 0;
    for (uint i = begin; i < end; ++i) {
        counted += counters[i];
    }
    scan_group(counted, cells, BOUND);
    uint place = up_to_item(no_total(), cells, BOUND).value;
    for (uint i = begin; i < end; ++i) {
        const uint with_digit = counters[i];
        counters[i] = place;
        place += with_digit;
    }
    sync_group();
    for (uint i = item_id(); i < PASSES * DIGITS; i += GROUP_SIZE) {
        atomic_add(zeros + COUNTER_WORDS + i, counters[i] - counters[i / DIGITS * DIGITS]);
    }
    if (item_id() == 0) {
        atomic_or(zeros, counters[PASSES * DIGITS]);
    }
}

static __global uint* digit_post(uint digit, uint tile_index, __global uint* zeros) {
    return zeros + COUNTER_WORDS + (size_t)tile_index * DIGITS + digit;
}

static Tile claim_keys(ulong count, PLACE_PARAMETERS, __local uint* ticket) {
    return claim_next_tile(count, zeros, ticket);
}

static INDEX known_place(uint digit, Tile tile, uint pass, __global const uint* census, PLACE_PARAMETERS) {
    return census[COUNTER_WORDS + pass * DIGITS + digit];
}

static void offer_digit(uint digit, uint keys, Tile tile, PLACE_PARAMETERS) {
    post_word(digit_post(digit, tile.index, zeros), OWN_COUNT | keys);
}

static uint awaited_place(uint digit, uint keys, Tile tile, PLACE_PARAMETERS) {
    uint before = 0;
    for (uint uncounted = tile.index; uncounted != 0;) {
        uint posts[POSTS_IN_FLIGHT];
        UNROLLED for (uint k = 0; k < POSTS_IN_FLIGHT; ++k) {
            posts[k] = posted_word(digit_post(digit, uncounted - min(k + 1, uncounted), zeros));
        }
        bool goes_on = true;
        UNROLLED for (uint k = 0; k < POSTS_IN_FLIGHT; ++k) {
            goes_on = goes_on && uncounted != 0 && posts[k] != 0;
            if (goes_on) {
                before += posts[k] % OWN_COUNT;
                uncounted = posts[k] >= RUNNING_COUNT ? 0 : uncounted - 1;
            }
        }
    }
    post_word(digit_post(digit, tile.index, zeros), RUNNING_COUNT | (before + keys));
    return before;
}
