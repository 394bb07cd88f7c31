// A CPU's half of reduce_by_key.cl. Heads are hard to predict, so they are gathered in masks, with no branch.
#pragma once

#define MASK_BITS 64

static bool is_head(ulong i, BOUND_PARAMETERS) {
    return (i == 0) | (rank_of(keys_at(i)) != rank_of(keys_at(i - (i != 0))));
}

static ELEMENT either(bool takes_first, ELEMENT first, ELEMENT second) {
#ifdef ELEMENT_BITS
    return AS(ELEMENT, bitselect(AS(ELEMENT_BITS, second), AS(ELEMENT_BITS, first),
                                 (ELEMENT_BITS) - (long)takes_first));
#else
    return takes_first ? first : second;
#endif
}

static Carry summarize_run(Tile tile, __local Slot* slots, BOUND_PARAMETERS) {
    const ulong end = tile.first + tile.size;
    uint head_count = is_head(tile.first, BOUND);
    for (ulong i = tile.first + 1; i < end; ++i) {
        head_count += rank_of(keys_at(i)) != rank_of(keys_at(i - 1));
    }
    ulong last_head = head_count == 0 ? tile.first : end - 1;
    while (last_head > tile.first && !is_head(last_head, BOUND)) {
        --last_head;
    }
    ELEMENT total = values_at(last_head);
    for (ulong i = last_head + 1; i < end; ++i) {
        total = operation(total, values_at(i));
    }
    return carry_of(head_count, total);
}

static Carry sweep_tile(Tile tile, CHAIN_PARAMETERS, __global KEY* unique_keys, __global ELEMENT* totals,
                        ulong capacity, __local Slot* slots, __local ushort* head_places,
                        __local Carry* cells, BOUND_PARAMETERS) {
    const Carry before = before_tile(tile, CHAIN, cells, BOUND).value;
    const ulong end = tile.first + tile.size;
    ulong place = before.x;
    ELEMENT total = total_in(before);
    // The array's first key is a head, so anything else stands before it.
    KEY previous = tile.index == 0 ? ~rank_of(keys_at(0)) : rank_of(keys_at(tile.first - 1));
    for (ulong first = tile.first; first < end; first += MASK_BITS) {
        const uint size = (uint)min(end - first, (ulong)MASK_BITS);
        ELEMENT total_before[MASK_BITS];
        ulong mask = 0; // the first element's bit is the highest
#pragma unroll 8
        for (uint i = 0; i < size; ++i) {
            const KEY rank = rank_of(keys_at(first + i));
            const ELEMENT value = values_at(first + i);
            const bool head = rank != previous;
            mask = 2 * mask + head;
            total_before[i] = total;
            total = either(head, value, operation(total, value));
            previous = rank;
        }
        for (mask <<= MASK_BITS - size; mask != 0 && place < capacity; ++place) {
            const uint i = (uint)clz(mask);
            mask ^= 1UL << (MASK_BITS - 1 - i);
            unique_keys[place] = keys_at(first + i);
            if (place > 0) {
                totals[place - 1] = total_before[i];
            }
        }
    }
    return through_tile(tile, CHAIN);
}
