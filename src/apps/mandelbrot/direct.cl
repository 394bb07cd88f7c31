// Orbits in plain floats or doubles.
#include "lanes.cl"

/// The main cardioid and the bulb to its left, which hold nine tenths of the set's area.
INLINE Mask is_known_interior(Points c) {
    const Reals shifted = c.x - (REAL)0.25f;
    const Reals q = NORM(shifted, c.y);
    const Reals from_bulb = c.x + 1;
    return 4 * q * (q + shifted) < c.y * c.y || NORM(from_bulb, c.y) < (REAL)0.0625f;
}

/// Takes the orbits that are at iteration `first` to `last`, or to the block in which they escape.
///
/// An orbit that has left the circle never comes back, so one test is enough for a BLOCK of iterations. A
/// lane that fails it keeps the z from before the block, and `escape_counts` finds the exact iteration.
INLINE void follow(Points* z, Counts* count, Points c, uint first, uint last) {
    Mask running = CONVERT(MASK, *count == first);
    for (uint done = first; done < last && ANY(running); done += BLOCK) {
        Points next = *z;
#pragma unroll
        for (int turn = 0; turn < BLOCK; turn += 2) {
            next = iterated_twice(next, c);
        }
        running &= NORM(next.x, next.y) <= 4;
        if (!ANY(running)) {
            break;
        }
        *z = either(running, next, *z);
        *count = CONVERT(int, running) ? (Counts)(done + BLOCK) : *count;
    }
}
