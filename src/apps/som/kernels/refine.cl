// From the search's candidates to each row's two best units, by distances that suffer no cancellation.

/// Of equal scores, the lower unit wins.
static uint4 admit(uint4 pair, uint unit, float score) {
    const float first = as_float(pair.z);
    const float second = as_float(pair.w);
    if (score < first || (score == first && unit < pair.x)) {
        return pair_record(unit, pair.x, score, first);
    }
    if (score < second || (score == second && unit < pair.y)) {
        return pair_record(pair.x, unit, first, score);
    }
    return pair;
}

static uint4 merge_pairs(uint4 pair, uint4 other) {
    return admit(admit(pair, other.x, as_float(other.z)), other.y, as_float(other.w));
}

static bool has_no_value(const __global float4* values, uint quads) {
    for (uint quad = 0; quad < quads; ++quad) {
        if (any(values[quad] == values[quad])) {
            return false;
        }
    }
    return true;
}

/// Leaves in `matches` the best two of the units below `end_unit`, with their squared distances.
///
/// A score's rounding error grows with the row's distance from the center. Where the distances to the units
/// are too small beside that (below `doubt_ratio` times it, plus `doubt_floor`), every unit is measured.
__kernel void refine(const __global float4* restrict rows, uint count, uint quads,
                     const __global float4* restrict codebook, uint first_unit, uint end_unit,
                     const __global uint4* restrict candidates, uint sharers, uint padded_rows,
                     const __global float4* restrict center, float gain, float doubt_ratio, float doubt_floor,
                     __global uint4* restrict matches) {
    const uint row = get_global_id(0);
    if (row >= count) {
        return;
    }
    const __global float4* values = rows + row * quads;
    const uint4 none = pair_record(NO_UNIT, NO_UNIT, INFINITY, INFINITY);
    if (has_no_value(values, quads)) {
        matches[row] = none;
        return;
    }
    uint4 scored = candidates[row];
    for (uint sharer = 1; sharer < sharers; ++sharer) {
        scored = merge_pairs(scored, candidates[sharer * padded_rows + row]);
    }
    uint4 measured =
        admit(none, scored.x, squared_distance(values, codebook + scored.x * quads, quads, gain));
    if (scored.y != NO_UNIT) {
        measured =
            admit(measured, scored.y, squared_distance(values, codebook + scored.y * quads, quads, gain));
    }
    if (as_float(measured.w) < doubt_ratio * squared_distance(values, center, quads, gain) + doubt_floor) {
        measured = none;
        for (uint unit = first_unit; unit < end_unit; ++unit) {
            measured = admit(measured, unit, squared_distance(values, codebook + unit * quads, quads, gain));
        }
    }
    matches[row] = first_unit == 0 ? measured : merge_pairs(matches[row], measured);
}
