// Orbits in plain floats or doubles.
#include "lanes.cl"

/// The main cardioid and the bulb to its left, which hold nine tenths of the set's area.
Mask is_known_interior(Reals x, Reals y) {
    const Reals shifted = x - (REAL)0.25f;
    const Reals q = NORM(shifted, y);
    const Reals from_bulb = x + 1;
    return 4 * q * (q + shifted) < y * y || NORM(from_bulb, y) < (REAL)0.0625f;
}

/// Takes the orbits from iteration `first` to `last`, or to the block in which they escape.
///
/// An orbit that has left the circle never comes back, so one test is enough for a BLOCK of iterations. A
/// lane that fails it keeps the z from before the block, and `shade` finds the exact iteration.
__kernel void iterate(__global REAL* xs, __global REAL* ys, __global uint* counts, __global uint* unfinished,
                      uint launch, uint2 band, uint top, REAL2 origin, REAL2 step, uint first, uint last,
                      uint limit, uint skips_interior) {
    const uint column = get_global_id(0) * LANES;
    const uint row = get_global_id(1);
    if (column >= band.x || row >= band.y) {
        return;
    }
    const uint index = (row * band.x + column) / LANES;
    const Reals cx = fma((REAL)column + LANE_NUMBERS, (Reals)step.x, (Reals)origin.x);
    const Reals cy = fma((REAL)(top + row), step.y, origin.y);

    Reals x = 0;
    Reals y = 0;
    Counts count = 0;
    if (first > 0) {
        count = LOAD(index, counts);
        if (!ANY(count == first)) {
            return;
        }
        x = LOAD(index, xs);
        y = LOAD(index, ys);
    } else if (skips_interior) {
        count = CONVERT(int, is_known_interior(cx, cy)) ? (Counts)limit : count;
    }

    Mask running = CONVERT(MASK, count == first);
    Reals survived = 0;
    for (uint done = first; done < last && ANY(running); done += BLOCK) {
        Reals next_x = x;
        Reals next_y = y;
#pragma unroll
        for (int turn = 0; turn < BLOCK; ++turn) {
            square_and_add(&next_x, &next_y, cx, cy);
        }
        running &= NORM(next_x, next_y) <= 4;
        x = running ? next_x : x;
        y = running ? next_y : y;
        survived = running ? survived + BLOCK : survived;
    }

    STORE(x, index, xs);
    STORE(y, index, ys);
    STORE(count + CONVERT(uint, survived), index, counts);
    if (limit - last >= BLOCK && ANY(running)) {
        atomic_xchg(unfinished, launch);
    }
}
