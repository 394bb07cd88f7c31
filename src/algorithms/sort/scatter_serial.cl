// A CPU's half of radix.cl.
#pragma once

#define SCATTER_COUNTERS 1
#define BLOCK 64
#define CACHE_LINE 64

/// No processor follows DIGITS streams of writes by itself.
static void prefetch_next_line(__global const void* target) {
    __global const uchar* next_line = (__global const uchar*)target + CACHE_LINE;
#if defined(__x86_64__) || defined(__aarch64__) // PoCL's prefetch() does nothing
    __builtin_prefetch((const void*)(size_t)next_line, 1);
#else
    prefetch(next_line, 1);
#endif
}

static void scatter_tile(__global const KEY* keys, __global const VALUE* values, Tile tile, uint pass,
                         __global const uint* census, PLACE_PARAMETERS, __global KEY* sorted_keys,
                         __global VALUE* sorted_values, __local Slot* slots, __local uint* counters,
                         __local INDEX* moves, __local uint* cells) {
    const uint shift = pass * DIGIT_BITS;
    INDEX next_place[DIGITS];
    for (uint digit = 0; digit < DIGITS; ++digit) {
        next_place[digit] = known_place(digit, tile, pass, census, PLACES);
    }
    keys += tile.first;
    values += HAS_VALUES ? tile.first : 0;

    // Finding a block's places first keeps the counters from waiting for the stores.
    for (uint first = 0; first < tile.size; first += BLOCK) {
        const uint size = min(tile.size - first, (uint)BLOCK);
        INDEX block_places[BLOCK];
        for (uint i = 0; i < size; ++i) {
            const INDEX place = next_place[digit_of(keys[first + i], shift)]++;
            block_places[i] = place;
            prefetch_next_line(sorted_keys + place);
            if (HAS_VALUES) {
                prefetch_next_line(sorted_values + place);
            }
        }
        for (uint i = 0; i < size; ++i) {
            sorted_keys[block_places[i]] = keys[first + i];
            if (HAS_VALUES) {
                sorted_values[block_places[i]] = values[first + i];
            }
        }
    }
}
