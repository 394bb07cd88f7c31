// Doubles, LANES at a time: a vector on a CPU, and a scalar on a GPU.
#pragma once
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#include "number.cl"

// Exact for every operand but a 64-bit integer.
INLINE double to_double(ulong bits, uint size, uint kind) {
    if (kind != FLOATING) {
        return kind == SIGNED ? (double)(int)to_long(bits, size, kind) : (double)(uint)bits;
    }
    if (size == 2) {
        const double finite = as_double((bits & 0x8000) << 48 | (bits & 0x7fff) << 42) * 0x1p1008;
        return (bits & 0x7c00) == 0x7c00 ? as_double(0x7ff8000000000000UL) : finite;
    }
    return size == 4 ? (double)as_float((uint)bits) : as_double(bits);
}

// Sizes are the upper halves of doubles without their signs. They order like the magnitudes, with infinities
// and NaN on top, and integer units compare them while the floating-point units add.
#if LANES == 1

typedef double Reals;
typedef long Longs;
typedef int Truths;
typedef uint Sizes;

#define REALS_AT(at, index) to_double(at(index))
#define AS_LONGS as_long
#define ANY(truths) ((truths) != 0)
#define FOR_EACH_LANE(call, words, reals) call(words, reals)
#define SUM_OF_LANES(longs) (longs)
#define SIZES_OF(reals) (as_uint2(reals).y & 0x7fffffff)
#define LARGEST(sizes) (sizes)
#define ANY_ABOVE(sizes, limit) ((sizes) > (limit))

#else

typedef double4 Reals;
typedef long4 Longs;
typedef long4 Truths;
typedef uint8 Sizes;

#define REALS_AT(at, index)                                                                                  \
    (double4)(to_double(at(index)), to_double(at((index) + 1)), to_double(at((index) + 2)),                  \
              to_double(at((index) + 3)))
#define AS_LONGS as_long4
#define ANY(truths) any(truths)
#define FOR_EACH_LANE(call, words, reals)                                                                    \
    call(words, (reals).s0), call(words, (reals).s1), call(words, (reals).s2), call(words, (reals).s3)
#define SUM_OF_LANES(longs) ((longs).s0 + (longs).s1 + (longs).s2 + (longs).s3)
#define SIZES_OF(reals) as_uint8(as_ulong4(reals) & 0x7fffffff00000000UL)
#define LARGEST(sizes) max(max((sizes).s1, (sizes).s3), max((sizes).s5, (sizes).s7))
#define ANY_ABOVE(sizes, limit) any(as_int8(sizes) > (int)(limit))

#endif
