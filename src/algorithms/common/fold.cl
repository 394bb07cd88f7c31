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
    Carry total = run[0];
    for (uint i = 1; i < size; ++i) {
        total = combine(total, run[i]);
    }
    return total;
}
