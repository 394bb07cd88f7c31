// Orbits at depths where neighbouring pixels are the same double.
//
// The host computes the orbit Z of the centre C in big numbers. A pixel at C + e has the orbit Z + d, where
//     d' = (2 Z + d) d + e,
// and these small numbers need no more digits than a double has. That fails, as a "glitch", where Z + d comes
// closer to 0 than to Z. There the pixel starts again from the head of the reference, Z = 0, with d = Z + d.
#include "lanes.cl"

/// Unlike the Euclidean norm, this does not underflow.
REAL extent(REAL2 z) {
    return max(fabs(z.x), fabs(z.y));
}

/// Takes the orbits from iteration `first` to `last`, or to the one at which they escape. `origin` is
/// measured from the centre.
__kernel void iterate(__global REAL* xs, __global REAL* ys, __global uint* counts, __global uint* unfinished,
                      uint launch, uint2 band, uint top, REAL2 origin, REAL2 step, uint first, uint last,
                      uint limit, __global REAL2* deltas, __global uint* positions,
                      __global const REAL2* reference, uint reference_end) {
    const uint column = get_global_id(0);
    const uint row = get_global_id(1);
    const uint index = row * band.x + column;
    if (column >= band.x || row >= band.y || (first > 0 && counts[index] != first)) {
        return;
    }
    const REAL2 e = fma((REAL2)(column, top + row), step, origin);
    REAL2 d = first > 0 ? deltas[index] : (REAL2)0;
    uint position = first > 0 ? positions[index] : 0;
    REAL2 base = reference[position];
    REAL2 z = base + d;

    uint count = first;
    for (; count < last && NORM(z.x, z.y) <= 4; ++count) {
        const REAL2 sum = base + z;
        d = (REAL2)(fma(sum.x, d.x, fma(-sum.y, d.y, e.x)), fma(sum.x, d.y, fma(sum.y, d.x, e.y)));
        base = reference[++position];
        z = base + d;
        if (extent(z) < extent(d) || position == reference_end) {
            d = z;
            base = 0;
            position = 0;
        }
    }

    xs[index] = z.x;
    ys[index] = z.y;
    counts[index] = count;
    deltas[index] = d;
    positions[index] = position;
    if (last < limit && count == last) {
        atomic_xchg(unfinished, launch);
    }
}
