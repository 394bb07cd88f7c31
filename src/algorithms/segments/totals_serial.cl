// A CPU's half of segment_totals.cl. It goes from segment to segment.
#pragma once

/// For at least one element.
static ELEMENT total_between(ulong start, ulong end, BOUND_PARAMETERS) {
    ELEMENT total = input_at(start);
    for (ulong i = start + 1; i < end; ++i) {
        total = operation(total, input_at(i));
    }
    return total;
}

static Carry summarize_tile(Tile tile, ulong segments, __local ELEMENT* staging, __local uint* heads,
                            __local uint* votes, BOUND_PARAMETERS) {
    const ulong end = tile.first + tile.size;
    const ulong start = OFFSET(first_offset_above(end - 1, segments, votes, BOUND) - 1);
    return carry_of(start >= tile.first, total_between(clamp(start, tile.first, end - 1), end, BOUND));
}

/// `earlier` is the total of the segment's elements before these, if there are any.
static void scan_between(ulong start, ulong end, bool continues, ELEMENT earlier, __global ELEMENT* output,
                         BOUND_PARAMETERS) {
#if EXCLUSIVE
    ELEMENT running = continues ? operation(INITIAL, earlier) : INITIAL;
    for (ulong i = start; i < end; ++i) {
        const ELEMENT element = input_at(i);
        output[i] = running;
        running = operation(running, element);
    }
#else
    if (start < end) {
        ELEMENT running = continues ? operation(earlier, input_at(start)) : input_at(start);
        output[start] = running;
        for (ulong i = start + 1; i < end; ++i) {
            running = operation(running, input_at(i));
            output[i] = running;
        }
    }
#endif
}

static void sweep_tile(Tile tile, ulong segments, CHAIN_PARAMETERS, __global ELEMENT* output,
                       __local ELEMENT* staging, __local uint* heads, __local uint* votes,
                       __local Carry* cells, BOUND_PARAMETERS) {
    const ulong tile_end = tile.first + tile.size;
    const ELEMENT earlier = total_in(before_tile(tile, CHAIN, cells, BOUND).value);
    // The first tile also has the empty segments before it.
    ulong index = tile.index == 0 ? 1 : first_offset_above(tile.first, segments, votes, BOUND);
    bool continues = OFFSET(index - 1) < tile.first;
    for (ulong start = tile.first; index <= segments; ++index, continues = false) {
        const ulong end = max(OFFSET(index), start);
#if REDUCED
        if (end <= tile_end) {
            const ELEMENT first = continues ? operation(INITIAL, earlier) : INITIAL;
            output[index - 1] = end == start ? first : operation(first, total_between(start, end, BOUND));
        }
#else
        scan_between(start, min(end, tile_end), continues, earlier, output, BOUND);
#endif
        if (end > tile_end) {
            break;
        }
        start = end;
    }
}
