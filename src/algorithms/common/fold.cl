// Totals of elements under a user's operation().
#pragma once

#include "staging.cl"

typedef ELEMENT Carry;

#define combine(earlier, later) operation(earlier, later)

/// Any value will do for an empty run: only empty runs follow it.
static Carry total_of_run(Run run, uint size, BOUND_PARAMETERS) {
#if SERIAL
    if (size == ITEMS && ITEMS % 4 == 0) {
        // A CPU works on the four quarters at once.
        Carry totals[4];
        UNROLLED for (uint quarter = 0; quarter < 4; ++quarter) {
            totals[quarter] = IN_RUN(run, quarter * (ITEMS / 4));
        }
        for (uint i = 1; i < ITEMS / 4; ++i) {
            UNROLLED for (uint quarter = 0; quarter < 4; ++quarter) {
                totals[quarter] = combine(totals[quarter], IN_RUN(run + quarter * (ITEMS / 4), i));
            }
        }
        return combine(combine(totals[0], totals[1]), combine(totals[2], totals[3]));
    }
#endif
    Carry total = IN_RUN(run, 0);
    if (PACK > 1 && size == ITEMS) { // so that each word of narrow elements is read once
        UNROLLED for (uint i = 1; i < (PACK > 1 ? ITEMS : 0); ++i) {
            total = combine(total, IN_RUN(run, i));
        }
        return total;
    }
    for (uint i = 1; i < size; ++i) {
        total = combine(total, IN_RUN(run, i));
    }
    return total;
}
