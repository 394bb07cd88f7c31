// The carry of a scan that starts again at each head: the first element of a stretch. Its `x` is the number
// of heads, a CARRY_HALF, and it has the total since the last of them.
#pragma once

#include "tile.cl"

#ifdef CARRY

typedef CARRY Carry;

static Carry carry_of(CARRY_HALF heads, ELEMENT total) {
    return (Carry)(heads, (CARRY_HALF)AS(ELEMENT_BITS, total));
}

static ELEMENT total_in(Carry carry) {
    return AS(ELEMENT, (ELEMENT_BITS)carry.y);
}

#else

typedef struct {
    CARRY_HALF x;
    ELEMENT total;
} Carry;

static Carry carry_of(CARRY_HALF heads, ELEMENT total) {
    Carry carry;
    carry.x = heads;
    carry.total = total;
    return carry;
}

static ELEMENT total_in(Carry carry) {
    return carry.total;
}

#endif

static Carry combine_stretches(Carry earlier, Carry later, BOUND_PARAMETERS) {
    return carry_of(earlier.x + later.x,
                    later.x != 0 ? total_in(later) : operation(total_in(earlier), total_in(later)));
}

#define combine(earlier, later) combine_stretches(earlier, later, BOUND)
