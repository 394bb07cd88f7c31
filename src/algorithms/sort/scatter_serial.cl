// A CPU's half of sort.cl.
#pragma once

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

GROUP_KERNEL void scatter(__global const KEY* keys, ulong keys_offset, __global const VALUE* values,
                          ulong values_offset, ulong count, uint shift, __global const INDEX* places,
                          __global KEY* sorted_keys, ulong sorted_keys_offset, __global VALUE* sorted_values,
                          ulong sorted_values_offset) {
    const Tile tile = tile_at(get_group_id(0), count);
    INDEX next_place[DIGITS];
    for (uint digit = 0; digit < DIGITS; ++digit) {
        next_place[digit] = places[place_index(digit, tile)];
    }
    keys += keys_offset + tile.first;
    values += HAS_VALUES ? values_offset + tile.first : 0;
    sorted_keys += sorted_keys_offset;
    sorted_values += sorted_values_offset;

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
