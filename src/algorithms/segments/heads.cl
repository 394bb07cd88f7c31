// What scans and totals of segments share. A head is the first element of a segment.
#pragma once

#include "../common/staging.cl"
#include "../common/stretch_carry.cl"

#include "../common/group_scan.cl"
#include "offsets.cl"

/// In place of the other kernels, where there are no elements or no segments.
GROUP_KERNEL void check_alone(BOUND_FROM_HOST, ulong count, ulong segments) {
    START_READING();
    check_offsets(segments, count, BOUND);
    REPORT_STRAY_READS();
}

#if SERIAL

/// For at least one element.
static ELEMENT total_between(ulong start, ulong end, BOUND_PARAMETERS) {
    ELEMENT total = input_at(start);
    for (ulong i = start + 1; i < end; ++i) {
        total = operation(total, input_at(i));
    }
    return total;
}

#else

/// Each work-item has a word of `heads`, which starts as 0, and gets a bit for each head in its run.
/// `first_end` is the index of the offset that ends the tile's first segment. The whole group calls this.
static void mark_heads(Tile tile, ulong first_end, ulong segments, __local uint* heads, BOUND_PARAMETERS) {
    for (ulong index = first_end - 1 + item_id(); index < segments; index += GROUP_SIZE) {
        const ulong offset = OFFSET(index);
        if (offset >= tile.first + tile.size) {
            break;
        }
        if (offset >= tile.first) {
            const uint place = (uint)(offset - tile.first);
            atomic_or(heads + place / ITEMS, 1U << place % ITEMS);
        }
    }
}

static Carry carry_of_run(Run run, uint size, uint heads, BOUND_PARAMETERS) {
    const uint last_head = heads == 0 ? 0 : 31 - clz(heads);
    ELEMENT total = run[last_head];
    if (heads == 0 && size == ITEMS) {
        UNROLLED for (uint i = 1; i < ITEMS; ++i) {
            total = operation(total, run[i]);
        }
        return carry_of(0, total);
    }
    for (uint i = last_head + 1; i < size; ++i) {
        total = operation(total, run[i]);
    }
    return carry_of(heads != 0, total);
}

/// Turns the run into running totals. Only exclusive ones have the initial value in them.
static void scan_run(__local ELEMENT* run, uint size, uint heads, Total before, BOUND_PARAMETERS) {
    heads |= !before.exists;
    ELEMENT running = EXCLUSIVE ? operation(INITIAL, total_in(before.value)) : total_in(before.value);
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        if (i < size) {
            const ELEMENT element = run[i];
            const bool is_head = heads >> i & 1;
#if EXCLUSIVE
            running = is_head ? INITIAL : running;
            run[i] = running;
            running = operation(running, element);
#else
            running = is_head ? element : operation(running, element);
            run[i] = running;
#endif
        }
    }
}

#endif
