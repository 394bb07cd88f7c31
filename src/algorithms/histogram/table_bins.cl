// For floats, and for integers with other bounds. The bin is the last one whose lower edge is not above the
// element. Arithmetic places it to within a margin, so only elements close to an edge look at the table.
#pragma once

#define REAL_IN(word) AS(REAL, (REAL_BITS)(word))

// The table of an integer holds distances from the lowest one that counts.
#if ELEMENT_IS_FLOAT
#define COMPARED(element, layout) (element)
#define IS_INSIDE(element, layout) ((element >= REAL_IN(layout.s0)) & (element <= REAL_IN(layout.s1)))
#define POSITION(element, layout) ((element - REAL_IN(layout.s0)) * REAL_IN(layout.s2))
#else
#define COMPARED(element, layout) (element - (ELEMENT)layout.s0)
#define IS_INSIDE(element, layout) (COMPARED(element, layout) <= (ELEMENT)layout.s1)
#define POSITION(element, layout) ((REAL)COMPARED(element, layout) * REAL_IN(layout.s2) + REAL_IN(layout.s5))
#endif

/// The first bin that the element can be in, for a `side` of -1, or the last for 1. Where the range
/// overflows, the position is a NaN, and it can be in any.
static uint outer_bin(ELEMENT element, ulong8 layout, int side) {
    const REAL beyond = 0x1p31f;
    REAL position = POSITION(element, layout) + side * REAL_IN(layout.s3);
    position = side < 0 && !(position > 0) ? 0 : position;
    position = position < beyond ? position : beyond;
    position = side > 0 && !(position > 0) ? 0 : position;
    return min((uint)position, (uint)layout.s4);
}

static uint guess_bin(ELEMENT element, ulong8 layout, uint bins) {
    const uint first = outer_bin(element, layout, -1);
    const uint guess = first == outer_bin(element, layout, 1) ? first : UNSURE;
    return IS_INSIDE(element, layout) ? guess : bins;
}

static uint settle_bin(uint guess, ELEMENT element, ulong8 layout, __global const ELEMENT* edges) {
    if (guess != UNSURE) {
        return guess;
    }
    uint first = outer_bin(element, layout, -1);
    uint last = outer_bin(element, layout, 1);
    while (first < last) {
        const uint middle = last - (last - first) / 2;
        if (edges[middle] <= COMPARED(element, layout)) {
            first = middle;
        } else {
            last = middle - 1;
        }
    }
    return first;
}
