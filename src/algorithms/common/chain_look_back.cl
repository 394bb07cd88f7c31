// The chain in one pass, for devices on which a group that has started keeps running while another waits for
// it.
//
// Each tile posts its own total at once, and later the total up to its end. It takes the second kind from the
// tile WINDOW places back, and the first kind from those in between, a work-item for each. So every total is
// grouped the same way whatever the timing, and floats give the same bits on every run.
//
// The chain starts as zeros: a counter, and then the two kinds of post. Each word of a kind has a row
// with a place for every tile, so that a warp reads few cache lines.
#pragma once

#include "between_groups.cl"
#include "group_scan.cl"

#define CHAIN_PARAMETERS ZEROS
#define CHAIN zeros, next_zeros, zero_words

#define WINDOW (GROUP_SIZE < LOOK_BACK ? GROUP_SIZE : LOOK_BACK)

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

static __global ulong* own_total_post(uint tile_index, __global uint* zeros) {
    return (__global ulong*)(zeros + COUNTER_WORDS) + tile_index;
}

static __global ulong* running_total_post(uint tile_index, __global uint* zeros) {
    return own_total_post(tile_index, zeros) + get_num_groups(0) * CARRY_WORDS;
}

static void post_total(__global ulong* post, Carry total) {
    WORDS_FOR_CARRY(words);
    split_carry(total, words);
    UNROLLED for (uint word = 0; word < CARRY_WORDS; ++word) {
        store_atomically(post + word * get_num_groups(0), POSTED | words[word]);
    }
}

static Carry await_total(__global ulong* post) {
    WORDS_FOR_CARRY(words);
    ulong posted = 0;
    while (posted == 0) {
        posted = POSTED;
        UNROLLED for (uint word = 0; word < CARRY_WORDS; ++word) {
            const ulong flagged = load_atomically(post + word * get_num_groups(0));
            words[word] = (uint)flagged;
            posted &= flagged;
        }
    }
    return joined_carry(words);
}

static Tile claim_tile(ulong count, CHAIN_PARAMETERS, __local uint* ticket) {
    CLEAR_NEXT_ZEROS();
    return claim_next_tile(count, zeros, ticket);
}

static void offer_runs(Carry run_total, Tile tile, CHAIN_PARAMETERS, __local Carry* cells, BOUND_PARAMETERS) {
    scan_group(run_total, cells, BOUND);
    if (item_id() == 0) {
        post_total(own_total_post(tile.index, zeros), total_of_first(GROUP_SIZE, cells, BOUND));
    }
}

static Total before_tile(Tile tile, CHAIN_PARAMETERS, __local Carry* cells, BOUND_PARAMETERS) {
    const uint window = min(tile.index, (uint)WINDOW);
    const uint watched = tile.index - window + item_id();
    Carry seen = zero_carry();
    if (item_id() < window) {
        seen =
            await_total(item_id() == 0 ? running_total_post(watched, zeros) : own_total_post(watched, zeros));
    }
    __local Carry* window_cells = cells + GROUP_SIZE;
    scan_group(seen, window_cells, BOUND);
    const Total before = window == 0
                             ? no_total()
                             : followed_by(no_total(), total_of_first(window, window_cells, BOUND), BOUND);
    if (item_id() == 0) {
        post_total(running_total_post(tile.index, zeros),
                   followed_by(before, total_of_first(GROUP_SIZE, cells, BOUND), BOUND).value);
    }
    return before;
}
