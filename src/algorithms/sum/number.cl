// The elements of the inputs x and y, read from their bits.
//
// For each operand the host defines, with X_ or Y_ in front: BITS (the unsigned type of its size), SIZE, KIND
// and SWAPPED (its bytes are in the other order). Without Y_BITS, there is no y.
#pragma once

#define UNSIGNED 0
#define SIGNED 1
#define FLOATING 2

#define INLINE static inline __attribute__((always_inline))

// What a sum has met that is not finite. exact_sum.hpp has the same values.
#define PLUS_INFINITY 1
#define MINUS_INFINITY 2
#define NOT_A_NUMBER 4

// A finite number is magnitude * 2^exponent.
typedef struct {
    ulong magnitude;
    int exponent;
    bool negative;
    bool infinite;
    bool not_a_number;
} Number;

INLINE ulong in_host_order(ulong bits, uint size, bool swapped) {
    return swapped ? as_ulong(as_uchar8(bits).s76543210) >> (64 - 8 * size) : bits;
}

// For an unsigned 64-bit integer, the result is its bits.
INLINE long to_long(ulong bits, uint size, uint kind) {
    const uint unused = 64 - 8 * size;
    return kind == SIGNED ? as_long(bits << unused) >> unused : as_long(bits);
}

// Needs no floating-point support, so no device can round or flush anything.
INLINE Number to_number(ulong bits, uint size, uint kind) {
    Number number;
    number.negative = kind != UNSIGNED && bits >> (8 * size - 1) != 0;
    if (kind != FLOATING) {
        number.magnitude = number.negative ? 0 - as_ulong(to_long(bits, size, kind)) : bits;
        number.exponent = 0;
        number.infinite = false;
        number.not_a_number = false;
        return number;
    }
    const int fraction_bits = size == 8 ? 52 : size == 4 ? 23 : 10;
    const int top_field = size == 8 ? 2047 : size == 4 ? 255 : 31;
    const ulong fraction = bits & ((1UL << fraction_bits) - 1);
    const int field = (int)(bits >> fraction_bits) & top_field;
    number.magnitude = field == 0 ? fraction : fraction | 1UL << fraction_bits;
    number.exponent = (field == 0 ? 1 : field) - top_field / 2 - fraction_bits;
    number.infinite = field == top_field && fraction == 0;
    number.not_a_number = field == top_field && fraction != 0;
    return number;
}

#define X_AT(index) in_host_order(x_at(index), X_SIZE, X_SWAPPED), X_SIZE, X_KIND
#define Y_AT(index) in_host_order(y_at(index), Y_SIZE, Y_SWAPPED), Y_SIZE, Y_KIND
