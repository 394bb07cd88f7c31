// Counters that many work-items add to.
#pragma once

#include "tile.cl"

static void clear_counters(__local uint* counters, uint count) {
    for (uint i = item_id(); i < count; i += GROUP_SIZE) {
        counters[i] = 0;
    }
    sync_group();
}

static void count_one(__local uint* counter) {
#if SERIAL
    ++*counter;
#else
    atomic_add(counter, 1);
#endif
}

/// Adds to a 64-bit count by halves, since 64-bit atomics are optional.
static void add_to_count(__global ulong* count, uint amount) {
    __global uint* halves = (__global uint*)count;
    if (amount != 0 && atomic_add(halves, amount) > UINT_MAX - amount) {
        atomic_inc(halves + 1);
    }
}
