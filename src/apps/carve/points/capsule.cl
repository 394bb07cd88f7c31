// The points of a grid column that lie within a radius of a segment. They form one run, since a capsule is
// convex. Floats find the run, and whole numbers decide where floats are too close to call.
#pragma once

/// A segment as seen from the corner of its patch, in grid units.
typedef struct {
    float4 start;   ///< x, y, z, and the length as seen from above
    float4 heading; ///< the unit direction as seen from above, the rise, and 1 / start.w
    float4 measure; ///< the slope's sine, 1 / length^2, and the squared radius plus and minus rounding
} Capsule;

long dot_exact(int3 a, int3 b) {
    return (long)a.x * b.x + (long)a.y * b.y + (long)a.z * b.z;
}

/// Whether a * b <= c * c, in 128 bits.
bool product_at_most_square(ulong a, ulong b, ulong c) {
    const ulong left = mul_hi(a, b);
    const ulong right = mul_hi(c, c);
    return left < right || (left == right && a * b <= c * c);
}

bool is_within_exactly(int3 point, int3 from, int3 to, int radius) {
    const int3 move = to - from;
    const long along = dot_exact(point - from, move);
    const long length_squared = dot_exact(move, move);
    const int3 offset = point - (along >= length_squared ? to : from);
    const long excess = dot_exact(offset, offset) - (long)radius * radius;
    if (excess <= 0) {
        return true;
    }
    return along > 0 && along < length_squared && product_at_most_square(excess, length_squared, along);
}

Capsule capsule_of(int3 from, int3 to, int2 corner, int step, int radius) {
    const float scale = 1.0f / step;
    const float3 start = convert_float3(from - (int3)(corner * step, 0)) * scale;
    const float3 move = convert_float3(to - from) * scale;
    const float run = sqrt(move.x * move.x + move.y * move.y);
    const float span = sqrt(run * run + move.z * move.z);
    const float per_run = run > 0 ? 1 / run : 1e18f;
    const float per_span = span > 0 ? 1 / span : 0;
    const float reach = radius * scale;
    const float doubt = 4e-6f * (fabs(start.x) + fabs(start.y) + fabs(start.z) + span + reach + SIDE);
    const float outer = reach + doubt;
    const float inner = reach - doubt;

    Capsule capsule;
    capsule.start = (float4)(start, run);
    capsule.heading = (float4)(run > 0 ? move.xy * per_run : (float2)(1, 0), move.z, per_run);
    capsule.measure = (float4)(move.z * per_span, per_span * per_span, outer * outer, inner * fabs(inner));
    return capsule;
}

/// A column's place as seen from above: how far along the segment, and the square of how far beside it.
float2 place_of(Capsule capsule, int2 column) {
    const float2 offset = convert_float2(column) - capsule.start.xy;
    const float beside = offset.y * capsule.heading.x - offset.x * capsule.heading.y;
    return (float2)(offset.x * capsule.heading.x + offset.y * capsule.heading.y, beside * beside);
}

float clamp_share(float share) {
    return fmin(fmax(share, 0.0f), 1.0f);
}

/// A run that holds every point of the column within the radius. It is empty if x > y.
int2 outer_run(Capsule capsule, float2 place, int depth) {
    // In the column's vertical plane along the move, the sphere is a circle.
    const float circle_squared = capsule.measure.z - place.y;
    const float overshoot = place.x - fmin(fmax(place.x, 0.0f), capsule.start.w);
    if (overshoot * overshoot > circle_squared) {
        return (int2)(1, 0);
    }
    const float lead = sqrt(circle_squared) * capsule.measure.x;
    const float2 share = (float2)(clamp_share((place.x - lead) * capsule.heading.w),
                                  clamp_share((place.x + lead) * capsule.heading.w));
    const float2 behind = place.x - share * capsule.start.w;
    const float2 half_chord = sqrt(fmax(circle_squared - behind * behind, 0.0f));
    const float2 centre = capsule.start.z + share * capsule.heading.z;
    return (int2)(max(convert_int(ceil(centre.x - half_chord.x)), 0),
                  min(convert_int(floor(centre.y + half_chord.y)), depth - 1));
}

bool is_surely_within(Capsule capsule, float2 place, int z) {
    const float above = z - capsule.start.z;
    const float share =
        clamp_share((place.x * capsule.start.w + above * capsule.heading.z) * capsule.measure.y);
    const float along = place.x - share * capsule.start.w;
    const float up = above - share * capsule.heading.z;
    return along * along + up * up + place.y < capsule.measure.w;
}
