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

/// One work-item for each value.
__kernel void tally(const __global float* restrict rows, uint count, uint quads,
                    const __global uint4* restrict matches, const __global float* restrict origin,
                    const __global float* restrict precision, uint has_gaps, uint width,
                    __global long* tallies) {
    const uint index = get_global_id(0);
    const uint row = index / (4 * quads);
    const uint feature = index % (4 * quads);
    if (row >= count || isnan(rows[index])) {
        return;
    }
    __global long* sum = tallies + matches[row].x * 4 * width + feature;
    const long amount = (long)((rows[index] - origin[feature]) * precision[feature]);
    if (amount != 0) {
        add_atomically(sum, amount);
    }
    if (has_gaps || feature == 0) {
        add_atomically(sum + 4 * quads, 1);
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
