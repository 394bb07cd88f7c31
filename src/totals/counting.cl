// Writes first, first + 1, ... as doubles. Each work-item writes RUN of them.
#ifdef HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// For a number from 1 to 2^53.
ulong double_bits(ulong number) {
#ifdef HAS_DOUBLES
    return as_ulong((double)as_long(number));
#else
    const ulong exponent = 63 - clz(number);
    return ((1022 + exponent) << 52) + (number << (52 - exponent));
#endif
}

__kernel void count_from(__global ulong* doubles, ulong count, ulong first) {
    const ulong start = get_global_id(0) * RUN;
    const ulong end = min(start + RUN, count);
    for (ulong index = start; index < end; ++index) {
        doubles[index] = double_bits(first + index);
    }
}
