// Totals of elements under a user's operation().
#pragma once

#include "staging.cl"

typedef ELEMENT Carry;

static Carry combine(Carry earlier, Carry later) {
    return operation(earlier, later);
}

/// Any value will do for an empty run: only empty runs follow it.
static Carry total_of_run(STAGED const ELEMENT* run, uint size) {
    if (size == 0) {
        return 0;
    }
#if SERIAL
    if (size == ITEMS && ITEMS % 4 == 0) {
        // A CPU works on the four quarters at once.
        Carry totals[4] = {run[0], run[ITEMS / 4], run[ITEMS / 2], run[ITEMS / 4 * 3]};
        for (uint i = 1; i < ITEMS / 4; ++i) {
            UNROLLED for (uint quarter = 0; quarter < 4; ++quarter) {
                totals[quarter] = combine(totals[quarter], (run + quarter * (ITEMS / 4))[i]);
            }
        }
        return combine(combine(totals[0], totals[1]), combine(totals[2], totals[3]));
    }
#endif
    Carry total = run[0];
    for (uint i = 1; i < size; ++i) {
        total = combine(total, run[i]);
    }
    return total;
}
