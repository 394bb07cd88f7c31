// A work-item follows LANES neighbouring pixels at once: one on a GPU, and a whole vector on a CPU. The host
// defines REAL (float or double), MASK (an integer as wide) and LANES.
#pragma once

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define REAL2 JOIN(REAL, 2)

#if LANES == 1
#define WIDE(type) type
#define LOAD(index, array) (array)[index]
#define STORE(value, index, array) (array)[index] = (value)
#define ANY(mask) (mask)
#define LANE_NUMBERS 0
#else
#pragma clang diagnostic ignored "-Wpsabi" // vectors wider than a register are meant
#define WIDE(type) JOIN(type, 16)
#define LOAD vload16
#define STORE vstore16
#define ANY any
#define LANE_NUMBERS (WIDE(REAL))(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#endif

#define CONVERT(type, value) JOIN(convert_, WIDE(type))(value)

typedef WIDE(REAL) Reals;
typedef WIDE(MASK) Mask;
typedef WIDE(uint) Counts;

/// z = z^2 + c. With explicit fused multiply-adds, every device rounds alike.
__attribute__((always_inline)) void square_and_add(Reals* x, Reals* y, Reals cx, Reals cy) {
    const Reals twice_x = *x + *x;
    *x = fma(*x, *x, fma(-*y, *y, cx));
    *y = fma(twice_x, *y, cy);
}

#define NORM(x, y) fma(x, x, (y) * (y))
