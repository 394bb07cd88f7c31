// The bin of a float is the last one whose lower edge is not above it. Arithmetic places it to within a
// margin, so only elements close to an edge look at the table.
#pragma once

static uint bin_of(ELEMENT element, ulong8 layout, __global const ELEMENT* edges, uint bins) {
    const ELEMENT lower = AS(ELEMENT, (ELEMENT_BITS)layout.s0);
    const ELEMENT upper = AS(ELEMENT, (ELEMENT_BITS)layout.s1);
    const ELEMENT scale = AS(ELEMENT, (ELEMENT_BITS)layout.s2);
    const ELEMENT margin = AS(ELEMENT, (ELEMENT_BITS)layout.s3);
    if (!(element >= lower && element <= upper)) {
        return bins;
    }

    // Where the range overflows, the position is a NaN and every bin is searched.
    const ELEMENT position = (element - lower) * scale;
    uint first = position > margin ? min((uint)(position - margin), bins - 1) : 0;
    uint last = position + margin < bins ? min((uint)(position + margin), bins - 1) : bins - 1;
    while (first < last) {
        const uint middle = last - (last - first) / 2;
        if (edges[middle] <= element) {
            first = middle;
        } else {
            last = middle - 1;
        }
    }
    return first;
}
