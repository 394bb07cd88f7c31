// Turns rows and units into the `depth` quads of terms that the search multiplies.
//
// With x and w measured from the data's center, a unit's score is |w|^2 - 2 x.w: its squared distance less a
// constant of the row. |w|^2 is the unit's bias. Where rows have gaps, only part of it counts, so it becomes
// a second half of the product: marks of the values that are present, times the squares of w.
//
// `gain` brings x and w within TERM_RANGE, which float16 can hold.

__kernel void pack_rows(const __global float4* restrict rows, uint count, uint padded_rows, uint quads,
                        uint depth, uint has_gaps, const __global float4* restrict center, float gain,
                        __global float* restrict packed) {
    const uint row = (uint)get_global_id(0) / depth;
    const uint quad = (uint)get_global_id(0) % depth;
    if (row >= padded_rows) {
        return;
    }
    float4 terms = 0;
    if (row < count && quad < quads) {
        const float4 values = rows[row * quads + quad];
        terms = values == values ? (values - center[quad]) * gain : 0;
    } else if (row < count && has_gaps && quad < 2 * quads) {
        const float4 values = rows[row * quads + quad - quads];
        terms = values == values ? (float4)(TERM_RANGE) : 0;
    }
    store_row_terms(packed, depth, row, quad, terms);
}

static float sum_of_lanes(float4 values) {
    return (values.x + values.y) + (values.z + values.w);
}

/// Leaves out missing values. `gain` keeps the squares within float32's range.
static float squared_distance(const __global float4* from, const __global float4* to, uint quads,
                              float gain) {
    float4 sums = 0;
#pragma unroll 4
    for (uint quad = 0; quad < quads; ++quad) {
        const float4 difference = (from[quad] - to[quad]) * gain;
        const float4 known = difference == difference ? difference : 0;
        sums += known * known;
    }
    return sum_of_lanes(sums);
}

/// The units that only fill the last tile get an infinite bias.
__kernel void pack_units(const __global float4* restrict codebook, uint count, uint padded_units, uint quads,
                         uint depth, uint has_gaps, const __global float4* restrict center, float gain,
                         __global float* restrict packed, __global float* restrict biases) {
    const uint unit = (uint)get_global_id(0) % padded_units;
    const uint quad = (uint)get_global_id(0) / padded_units;
    if (quad >= depth) {
        return;
    }
    float4 terms = 0;
    if (unit < count && quad < (has_gaps ? 2 * quads : quads)) {
        const float4 centered = (codebook[unit * quads + quad % quads] - center[quad % quads]) * gain;
        terms = quad < quads ? -2 * centered : centered * centered * (1 / TERM_RANGE);
    }
    store_terms(packed, TILE_UNITS, depth, unit, quad, terms);
    if (quad == 0 && unit >= count) {
        biases[unit] = INFINITY;
    } else if (quad == 0) {
        biases[unit] = has_gaps ? 0 : squared_distance(codebook + unit * quads, center, quads, gain);
    }
}
