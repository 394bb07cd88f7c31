// Orbits at depths where neighbouring pixels are the same double.
//
// The host computes the orbit Z of the centre C in big numbers. A pixel at C + e has the orbit Z + d, where
//     d' = (2 Z + d) d + e,
// and these small numbers need no more digits than a double has. That fails, as a "glitch", where Z + d comes
// closer to 0 than to Z. There the pixel starts again from the head of the reference, Z = 0, with d = Z + d.
#include "lanes.cl"

/// Unlike the Euclidean norm, this does not underflow.
INLINE REAL extent(REAL2 z) {
    return max(fabs(z.x), fabs(z.y));
}

/// Takes an orbit, which is `delta` away from reference[*position], to iteration `last` or to the one at
/// which it escapes. Returns its z.
INLINE Points follow(Points* delta, uint* position, uint* count, Points e, uint last,
                     __global const REAL2* reference, uint reference_end) {
    REAL2 d = (REAL2)(delta->x, delta->y);
    REAL2 base = reference[*position];
    REAL2 z = base + d;
    for (; *count < last && NORM(z.x, z.y) <= 4; ++*count) {
        const REAL2 sum = base + z;
        d = (REAL2)(FMA(sum.x, d.x, FMA(-sum.y, d.y, e.x)), FMA(sum.x, d.y, FMA(sum.y, d.x, e.y)));
        base = reference[++*position];
        z = base + d;
        if (extent(z) < extent(d) || *position == reference_end) {
            d = z;
            base = 0;
            *position = 0;
        }
    }
    *delta = (Points){d.x, d.y};
    return (Points){z.x, z.y};
}
