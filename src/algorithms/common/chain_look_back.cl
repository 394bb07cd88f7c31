// The chain in one pass, for devices on which a group that has started keeps running while another waits for
// it. Tiles are handed out as groups start, so a tile only ever waits for running groups.
//
// Each tile posts its own total at once, and later the total up to its end. It takes the second kind from the
// tile WINDOW places back, and the first kind from those in between, a work-item for each. So every total is
// grouped the same way whatever the timing, and floats give the same bits on every run.
//
// The chain starts as zeros: a counter in CHAIN_HEADER words, then the two kinds of post for every tile.
#pragma once

#include "group_scan.cl"

#define CHAIN_CELLS (2 * GROUP_SIZE)
#define WINDOW (GROUP_SIZE < 128 ? GROUP_SIZE : 128)

// Each 32 bits of a post travel in one word with this flag, so no fence has to order them.
#define POSTED (1UL << 32)

#if PTX

static void store_atomically(__global ulong* target, ulong word) {
    __asm__ volatile("st.volatile.global.u64 [%0], %1;" : : "l"(target), "l"(word) : "memory");
}

static ulong load_atomically(__global ulong* source) {
    ulong word;
    __asm__ volatile("ld.volatile.global.u64 %0, [%1];" : "=l"(word) : "l"(source) : "memory");
    return word;
}

#else

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

static void store_atomically(__global ulong* target, ulong word) {
    atom_xchg(target, word);
}

static ulong load_atomically(__global ulong* source) {
    return atom_add(source, 0UL);
}

#endif

static __global ulong* own_total_post(uint tile_index, __global ulong* chain) {
    return chain + CHAIN_HEADER + (ulong)tile_index * CARRY_WORDS;
}

static __global ulong* running_total_post(uint tile_index, __global ulong* chain) {
    return own_total_post(tile_index, chain) + get_num_groups(0) * CARRY_WORDS;
}

static void post_total(__global ulong* post, Carry total) {
    CarryWords carry;
    carry.value = total;
    UNROLLED for (uint word = 0; word < CARRY_WORDS; ++word) {
        store_atomically(post + word, POSTED | carry.words[word]);
    }
}

static Carry await_total(__global ulong* post) {
    CarryWords carry;
    ulong posted = 0;
    while (posted == 0) {
        posted = POSTED;
        UNROLLED for (uint word = 0; word < CARRY_WORDS; ++word) {
            const ulong flagged = load_atomically(post + word);
            carry.words[word] = (uint)flagged;
            posted &= flagged;
        }
    }
    return carry.value;
}

static Tile claim_tile(ulong count, __global ulong* chain, __local uint* ticket) {
    if (item_id() == 0) {
        *ticket = atomic_inc((__global uint*)chain);
    }
    sync_group();
    return tile_at(*ticket, count);
}

static void offer_runs(Carry run_total, Tile tile, __global ulong* chain, __local Carry* cells) {
    scan_group(run_total, cells);
    if (item_id() == 0) {
        post_total(own_total_post(tile.index, chain), total_of_first(GROUP_SIZE, cells));
    }
}

static Total before_tile(Tile tile, __global ulong* chain, __local Carry* cells) {
    const uint window = min(tile.index, (uint)WINDOW);
    const uint watched = tile.index - window + item_id();
    Carry seen = 0;
    if (item_id() < window) {
        seen =
            await_total(item_id() == 0 ? running_total_post(watched, chain) : own_total_post(watched, chain));
    }
    __local Carry* window_cells = cells + GROUP_SIZE;
    scan_group(seen, window_cells);
    const Total before =
        window == 0 ? no_total() : followed_by(no_total(), total_of_first(window, window_cells));
    if (item_id() == 0) {
        post_total(running_total_post(tile.index, chain),
                   followed_by(before, total_of_first(GROUP_SIZE, cells)).value);
    }
    return before;
}
