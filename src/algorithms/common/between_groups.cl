// How the groups of one launch tell each other something, through words of `zeros`. Only atomics cross
// between groups, since some drivers' fences reach no further than the group.
#pragma once

#include "tile.cl"
#include "zeros.cl"

static void post_word(__global uint* target, uint word) {
#if PTX
    __asm__ volatile("st.volatile.global.u32 [%0], %1;" : : "l"(target), "r"(word) : "memory");
#else
    atomic_xchg(target, word);
#endif
}

static uint posted_word(__global uint* source) {
#if PTX
    uint word;
    __asm__ volatile("ld.volatile.global.u32 %0, [%1];" : "=r"(word) : "l"(source) : "memory");
    return word;
#else
    return atomic_or(source, 0);
#endif
}

/// The whole group calls this. Tiles are handed out as groups start, so a tile that waits for an earlier one
/// only ever waits for a running group.
static Tile claim_next_tile(ulong count, __global uint* zeros, __local uint* ticket) {
    if (item_id() == 0) {
        *ticket = get_num_groups(0) == 1 ? 0 : atomic_inc(zeros);
    }
    sync_group();
    return tile_at(*ticket, count);
}

/// Returns once it has seen them set. On AMD, a fence need not wait for an atomic whose result is unused.
static void post_bits(__global uint* target, uint bits) {
    for (uint seen = 0; (seen & bits) != bits;) {
        seen = atomic_or(target, bits);
    }
}

/// The whole group calls this, once it has used what its atomics returned: they have taken effect by then.
/// The first work-item may give `zero` from such a value in place of that.
static bool ends_last(uint zero, __global uint* zeros, __local uint* is_last) {
    if (item_id() == 0) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        *is_last = get_num_groups(0) == 1 || atomic_add(zeros, 1 + zero) == get_num_groups(0) - 1;
    }
    sync_group();
    return *is_last;
}
