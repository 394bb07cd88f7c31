// Sums rows by their best unit, in 64-bit fixed point, so that the order of the rows does not matter.
//
// A unit's tally is `width` quads: the sums of (value - origin) * precision, and then how many values each
// sum has. Where no row has gaps, one count serves all.

#if !SERIAL

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

static void add_atomically(__global long* sum, long amount) {
    atom_add(sum, amount);
}

#else

/// The sum is right once all additions have ended.
static void add_atomically(__global long* sum, long amount) {
#ifdef __ENDIAN_LITTLE__
    const uint low_word = 0;
#else
    const uint low_word = 1;
#endif
    __global uint* words = (__global uint*)sum;
    const uint low = (uint)amount;
    const uint carry = atomic_add(words + low_word, low) > UINT_MAX - low;
    atomic_add(words + 1 - low_word, (uint)((ulong)amount >> 32) + carry);
}

#endif

// Atomics are slow, so a GPU first lists the rows of each unit together. `counts` has one for each unit, one
// for the rows with none, and then the places of the list that are taken. It starts as zeros, and ends so.

__kernel void count_rows(const __global uint4* restrict matches, uint count, uint units,
                         __global uint* counts, __global uint* restrict ranks) {
    const uint row = get_global_id(0);
    if (row < count) {
        ranks[row] = atomic_inc(counts + min(matches[row].x, units));
    }
}

__kernel void reserve_places(uint units, __global uint* counts, __global uint* restrict starts) {
    const uint unit = get_global_id(0);
    if (unit <= units && counts[unit] != 0) {
        starts[unit] = atomic_add(counts + units + 1, counts[unit]);
        counts[unit] = 0;
    }
}

/// Each entry of the `list` is a row and its unit.
__kernel void list_rows(const __global uint4* restrict matches, uint count, uint units,
                        const __global uint* restrict starts, const __global uint* restrict ranks,
                        __global uint* restrict counts, __global uint2* restrict list) {
    const uint row = get_global_id(0);
    if (row == 0) {
        counts[units + 1] = 0;
    }
    if (row < count) {
        list[starts[min(matches[row].x, units)] + ranks[row]] = (uint2)(row, matches[row].x);
    }
}

/// A work-item takes one feature of TALLY_RUN listed rows.
__kernel void tally(const __global float* restrict rows, uint count, uint quads,
                    const __global uint2* restrict list, const __global float* restrict origin,
                    const __global float* restrict precision, uint has_gaps, uint width,
                    __global long* tallies) {
    const uint first = (uint)get_global_id(0) / (4 * quads) * TALLY_RUN;
    const uint feature = (uint)get_global_id(0) % (4 * quads);
    if (first >= count) {
        return;
    }
    float values[TALLY_RUN];
    uint units[TALLY_RUN + 1];
    units[TALLY_RUN] = NO_UNIT;
#pragma unroll
    for (uint k = 0; k < TALLY_RUN; ++k) {
        const uint2 entry = list[min(first + k, count - 1)];
        values[k] = rows[entry.x * 4 * quads + feature];
        units[k] = first + k < count ? entry.y : NO_UNIT;
    }
    const float own_origin = origin[feature];
    const float own_precision = precision[feature];
    long sum = 0;
    uint summed = 0;
#pragma unroll
    for (uint k = 0; k < TALLY_RUN; ++k) {
        if (!isnan(values[k])) {
            sum += (long)((values[k] - own_origin) * own_precision);
            ++summed;
        }
        if (units[k] != units[k + 1] && summed != 0) {
            __global long* own_tally = tallies + units[k] * 4 * width + feature;
            add_atomically(own_tally, sum);
            if (has_gaps || feature == 0) {
                add_atomically(own_tally + 4 * quads, summed);
            }
            sum = 0;
            summed = 0;
        }
    }
}

#else

/// Each work-item, of a power of two, owns some of the units, and picks out their rows.
__kernel void tally(const __global float4* restrict rows, uint count, uint quads,
                    const __global uint4* restrict matches, const __global float4* restrict origin,
                    const __global float4* restrict precision, uint has_gaps, uint width,
                    __global long4* restrict tallies) {
    const uint owner_mask = get_global_size(0) - 1;
    for (uint row = 0; row < count; ++row) {
        const uint unit = matches[row].x;
        if (unit == NO_UNIT || (unit & owner_mask) != get_global_id(0)) {
            continue;
        }
        __global long4* sums = tallies + unit * width;
        for (uint quad = 0; quad < quads; ++quad) {
            const float4 values = rows[row * quads + quad];
            sums[quad] += convert_long4(values == values ? (values - origin[quad]) * precision[quad] : 0);
            if (has_gaps || quad == 0) {
                sums[quads + quad] += convert_long4((values == values) & 1);
            }
        }
    }
}

#endif
