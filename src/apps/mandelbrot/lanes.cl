// A work-item follows LANES neighbouring pixels at once: one on a GPU, and a whole vector on a CPU. The host
// defines REAL (float or double), MASK (an integer as wide), LANES and FUSED.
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

// With explicit fused multiply-adds, all devices that have them round alike.
#if FUSED
#define FMA fma
#else
#define FMA mad
#endif

#define INLINE static inline __attribute__((always_inline))
#define NORM(x, y) FMA(x, x, (y) * (y))

/// A complex number in each lane.
typedef struct {
    Reals x;
    Reals y;
} Points;

/// z^2 + c.
INLINE Points iterated(Points z, Points c) {
    return (Points){FMA(z.x, z.x, FMA(-z.y, z.y, c.x)), FMA(z.x + z.x, z.y, c.y)};
}

/// The same bits as two iterations, in seven operations instead of eight: the first yields half of y, and
/// so needs no doubling.
INLINE Points iterated_twice(Points z, Points c) {
    const Reals x = FMA(z.x, z.x, FMA(-z.y, z.y, c.x));
    const Reals half_y = FMA(z.x, z.y, c.y / 2);
    const Reals twice_y = 4 * half_y;
    return (Points){FMA(x, x, FMA(twice_y, -half_y, c.x)), FMA(x, twice_y, c.y)};
}

INLINE Points either(Mask takes_first, Points first, Points second) {
    return (Points){takes_first ? first.x : second.x, takes_first ? first.y : second.y};
}
