// From the end of an orbit to its light.
#include "lanes.cl"

#define STOPS 8

/// A cycle of colours, as square roots of light.
__constant float4 palette[STOPS] = {
    (float4)(0.02f, 0.02f, 0.10f, 0), (float4)(0.03f, 0.08f, 0.26f, 0), (float4)(0.09f, 0.40f, 0.72f, 0),
    (float4)(0.62f, 0.90f, 0.95f, 0), (float4)(1.00f, 0.96f, 0.80f, 0), (float4)(1.00f, 0.68f, 0.16f, 0),
    (float4)(0.76f, 0.22f, 0.10f, 0), (float4)(0.26f, 0.05f, 0.22f, 0),
};

#define NEVER_ESCAPES -1.0f

INLINE float4 light_of(float escape_count) {
    if (escape_count == NEVER_ESCAPES) {
        return 0;
    }
    const float place = 0.5f * native_sqrt(escape_count);
    const uint stop = (uint)place;
    const float4 colour = mix(palette[stop % STOPS], palette[(stop + 1) % STOPS], place - stop);
    return colour * colour;
}

/// Iterates each lane until |z|^2 exceeds `bound`, but at most `most` times, and returns how often.
INLINE Reals run_out(Points* z, Points c, REAL bound, Reals most) {
    Reals turns = 0;
    Mask running = turns < most && NORM(z->x, z->y) <= bound;
    while (ANY(running)) {
        *z = either(running, iterated(*z, c), *z);
        turns = running ? turns + 1 : turns;
        running = turns < most && NORM(z->x, z->y) <= bound;
    }
    return turns;
}

/// Ends orbits that are within a BLOCK of their escape or of the limit. The counts are smooth: once |z| is
/// large, each iteration doubles its logarithm, which so tells the fraction of an iteration.
INLINE WIDE(float) escape_counts(Points z, Counts count, Points c, uint limit) {
    Reals turns = run_out(&z, c, 4, CONVERT(REAL, min(limit - count, (uint)BLOCK)));
    const Mask stays = NORM(z.x, z.y) <= 4;
    turns += run_out(&z, c, 10000, stays ? (Reals)0 : (Reals)32);
    const WIDE(float) fraction = 2 - native_log2(native_log2(max(CONVERT(float, NORM(z.x, z.y)), 4.0f)));
    const WIDE(float) smooth = max(CONVERT(float, count) + CONVERT(float, turns) + fraction, 0.0f);
    return CONVERT(int, stays) ? (WIDE(float))NEVER_ESCAPES : smooth;
}
