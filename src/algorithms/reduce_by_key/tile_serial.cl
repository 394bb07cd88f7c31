// A CPU's half of reduce_by_key.cl. Heads are hard to predict, so they are gathered in masks, with no branch.
#pragma once

#define MASK_BITS 64

static bool is_head(__global const KEY* keys, ulong i) {
    return (i == 0) | (rank_of(keys[i]) != rank_of(keys[i - (i != 0)]));
}

static Carry summarize_run(__global const KEY* keys, __global const ELEMENT* values, Tile tile,
                           __local WIDEST* slots) {
    const ulong end = tile.first + tile.size;
    uint head_count = is_head(keys, tile.first);
    for (ulong i = tile.first + 1; i < end; ++i) {
        head_count += rank_of(keys[i]) != rank_of(keys[i - 1]);
    }
    ulong last_head = head_count == 0 ? tile.first : end - 1;
    while (last_head > tile.first && !is_head(keys, last_head)) {
        --last_head;
    }
    ELEMENT total = values[last_head];
    for (ulong i = last_head + 1; i < end; ++i) {
        total = operation(total, values[i]);
    }
    return carry_of(head_count, total);
}

static Carry sweep_tile(__global const KEY* keys, __global const ELEMENT* values, Tile tile, CHAIN_PARAMETERS,
                        __global KEY* unique_keys, __global ELEMENT* totals, ulong capacity,
                        __local WIDEST* slots, __local ushort* head_places, __local Carry* cells) {
    const Carry before = before_tile(tile, CHAIN, cells).value;
    const ulong end = tile.first + tile.size;
    ulong place = before.x;
    ELEMENT total = total_in(before);
    // The array's first key is a head, so anything else stands before it.
    KEY previous = tile.index == 0 ? ~rank_of(keys[0]) : rank_of(keys[tile.first - 1]);
    for (ulong first = tile.first; first < end; first += MASK_BITS) {
        const uint size = (uint)min(end - first, (ulong)MASK_BITS);
        ELEMENT total_before[MASK_BITS];
        ulong mask = 0; // the first element's bit is the highest
#pragma unroll 8
        for (uint i = 0; i < size; ++i) {
            const KEY rank = rank_of(keys[first + i]);
            const ELEMENT value = values[first + i];
            const ELEMENT_BITS head = rank != previous;
            mask = 2 * mask + head;
            total_before[i] = total;
            const ELEMENT_BITS continued = AS(ELEMENT_BITS, operation(total, value));
            total = AS(ELEMENT, bitselect(continued, AS(ELEMENT_BITS, value), -head));
            previous = rank;
        }
        for (mask <<= MASK_BITS - size; mask != 0 && place < capacity; ++place) {
            const uint i = (uint)clz(mask);
            mask ^= 1UL << (MASK_BITS - 1 - i);
            unique_keys[place] = keys[first + i];
            if (place > 0) {
                totals[place - 1] = total_before[i];
            }
        }
    }
    return through_tile(tile, CHAIN);
}
