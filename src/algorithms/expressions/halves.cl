// A half is held as its bits, since few devices can compute with the type.

static float half_to_float(ushort bits) {
#if CLEAT_PTX
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    const uint magnitude = bits & 0x7fff;
    const uint widened = (magnitude << 13) + (magnitude >= 0x7c00 ? 224 << 23 : 112 << 23);
    return as_float((magnitude < 0x400 ? as_uint((int)magnitude * 0x1p-24f) : widened) | (bits & 0x8000U)
                                                                                             << 16);
#endif
}

/// The nearest half, ties to even.
static ushort float_to_half(float value) {
#if CLEAT_PTX
    ushort bits;
    __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
#else
    const uint magnitude = as_uint(value) & 0x7fffffff;
    const uint normal = (magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    // The last place of 0.5 is that of a subnormal half.
    const uint subnormal = as_uint(as_float(magnitude) + 0.5f) - as_uint(0.5f);
    const uint finite = magnitude < 113 << 23 ? subnormal : min(normal, 0x7c00U);
    return (magnitude > 0x7f800000 ? 0x7e00 : finite) | (as_uint(value) >> 16 & 0x8000);
#endif
}

#define CLEAT_HALF_VECTORS(width, lower, lower_width, upper, upper_width)                                    \
    static float##width half_to_float##width(ushort##width bits) {                                           \
        return (float##width)(half_to_float##lower_width(bits.lower),                                        \
                              half_to_float##upper_width(bits.upper));                                       \
    }                                                                                                        \
    static ushort##width float_to_half##width(float##width value) {                                          \
        return (ushort##width)(float_to_half##lower_width(value.lower),                                      \
                               float_to_half##upper_width(value.upper));                                     \
    }

CLEAT_HALF_VECTORS(2, x, , y, )
CLEAT_HALF_VECTORS(3, xy, 2, z, )
CLEAT_HALF_VECTORS(4, lo, 2, hi, 2)
CLEAT_HALF_VECTORS(8, lo, 4, hi, 4)
CLEAT_HALF_VECTORS(16, lo, 8, hi, 8)
