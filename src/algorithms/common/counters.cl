// Counters in local memory that a whole group adds to.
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
