// From the tallies to the next codebook: each unit becomes the weighted mean of the rows around it.

/// Work-items that run side by side read the quads of one unit best, and one that runs alone a quad of many.
static uint place_of_total(uint unit, uint units, uint quad, uint width) {
    return SERIAL ? quad * units + unit : unit * width + quad;
}

/// Leaves the tallies at zero.
__kernel void take_tallies(__global long4* restrict tallies, uint units, uint width,
                           __global float4* restrict totals) {
    const uint index = get_global_id(0);
    if (index < units * width) {
        totals[place_of_total(index / width, units, index % width, width)] = convert_float4(tallies[index]);
        tallies[index] = 0;
    }
}

/// A work-item smooths one quad of STRIP units that lie side by side. neighbourhood.hpp describes `weights`
/// and `spans`.
__kernel void smooth(const __global float4* restrict totals, uint width, int rows, int columns,
                     const __global float* restrict weights, uint line_length,
                     const __global int2* restrict spans, __global float4* restrict smoothed) {
    const uint strips = (columns + STRIP - 1) / STRIP;
    const uint index = get_global_id(0);
    const uint quad = SERIAL ? index / (rows * strips) : index % width;
    const uint strip = SERIAL ? index % (rows * strips) : index / width;
    const int row = strip / strips;
    const int column = strip % strips * STRIP;
    if (row >= rows || quad >= width) {
        return;
    }
    float4 sums[STRIP] = {0};
    for (int source_row = 0; source_row < rows; ++source_row) {
        const uint line = row % 2 * (2 * rows - 1) + source_row - row + rows - 1;
        const int first = max(column - spans[line].y, 0);
        const int end = min(column + STRIP - spans[line].x, columns);
#pragma unroll 4
        for (int source = first; source < end; ++source) {
            const float4 total =
                totals[place_of_total(source_row * columns + source, rows * columns, quad, width)];
            const __global float* weight = weights + line * line_length + (column - source + columns - 1);
#pragma unroll
            for (int i = 0; i < STRIP; ++i) {
                sums[i] += weight[i] * total;
            }
        }
    }
#pragma unroll
    for (int i = 0; i < STRIP; ++i) {
        if (column + i < columns) {
            smoothed[(row * columns + column + i) * width + quad] = sums[i];
        }
    }
}

/// A value that no row has any weight on stays as it is.
__kernel void move_units(const __global float4* restrict smoothed, uint units, uint quads, uint has_gaps,
                         uint width, const __global float4* restrict origin,
                         const __global float4* restrict precision, __global float4* restrict codebook) {
    const uint index = get_global_id(0);
    const uint unit = index / quads;
    const uint quad = index % quads;
    if (unit >= units) {
        return;
    }
    const __global float4* sums = smoothed + unit * width;
    const float4 weight = has_gaps ? sums[quads + quad] : sums[quads].xxxx;
    codebook[index] = weight > 0 ? origin[quad] + sums[quad] / weight / precision[quad] : codebook[index];
}
