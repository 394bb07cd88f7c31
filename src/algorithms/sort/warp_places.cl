// Hands out places to the keys of a warp: WARP neighbouring work-items, its lanes, with one key each.
#pragma once

#include "../common/ptx.cl"

#define WARP 32
#define WARPS (GROUP_SIZE / WARP)

// A warp's counters: the next free place for each digit and, without PTX, a mask of lanes for each.
#define WARP_COUNTERS (PTX ? DIGITS : 2 * DIGITS)

static uint lane_id(void) {
    return item_id() % WARP;
}

/// The whole group calls this. Lanes with the same digit get its next places, in the order of the lanes.
static uint take_place(uint digit, __local uint* counters) {
    const uint own_bit = 1U << lane_id();
#if PTX
    uint peers = ~0U;
    UNROLLED for (uint bit = 0; bit < DIGIT_BITS; ++bit) {
        peers &= lanes_that_agree(digit & 1U << bit);
    }
    const uint peers_before = popcount(peers & (own_bit - 1));
    const uint last_peer = WARP - 1 - clz(peers);
    uint first_place = 0;
    if (lane_id() == last_peer) {
        first_place = atomic_add(counters + digit, peers_before + 1);
    }
    return read_lane(first_place, last_peer) + peers_before;
#else
    // Setting and clearing a bit commute with the other lanes' doing so, which spares a third barrier.
    __local uint* peers = counters + DIGITS + digit;
    atomic_xor(peers, own_bit);
    sync_group();
    const uint place = counters[digit] + popcount(*peers & (own_bit - 1));
    sync_group();
    atomic_xor(peers, own_bit);
    atomic_inc(counters + digit);
    return place;
#endif
}
