// Rounds an exact total once, as ExactSum does on the host, and stores the bits of a RESULT: a float with
// FRACTION_BITS, or with none, a 64-bit integer. It needs no floating-point support.
#include "../common/tile.cl"
#include "../common/zeros.cl"

#define SIGN_BIT ((RESULT)1 << (8 * sizeof(RESULT) - 1))

/// The 64 bits of a magnitude from `position` up.
static ulong bits_from(__local const long* digits, int position) {
    const ulong lower = digits[position / 32] | (ulong)digits[position / 32 + 1] << 32;
    return lower >> position % 32 | (ulong)digits[position / 32 + 2] << (63 - position % 32) << 1;
}

#if FRACTION_BITS

#define INFINITY_BITS ((SIGN_BIT - 1) >> FRACTION_BITS << FRACTION_BITS)
#define SMALLEST_SUBNORMAL (ORIGIN - (sizeof(RESULT) == 4 ? 149 : 1074))

static RESULT result_from(__local const long* digits, int lowest, int highest, bool is_negative,
                          BOUND_PARAMETERS) {
    const int last_kept = max(highest - FRACTION_BITS, (int)SMALLEST_SUBNORMAL);
    const ulong halves = bits_from(digits, last_kept - 1);
    const bool is_tie = lowest == last_kept - 1;
    const ulong significand = halves / 2 + (halves % 2 == 1 && (!is_tie || halves % 4 == 3));
    // The leading bit adds 1 to the exponent.
    const ulong exponent = min(last_kept - (int)SMALLEST_SUBNORMAL, 2047);
    return min((exponent << FRACTION_BITS) + significand, (ulong)INFINITY_BITS) |
           (is_negative ? SIGN_BIT : 0);
}

#else

static RESULT result_from(__local const long* digits, int lowest, int highest, bool is_negative,
                          BOUND_PARAMETERS) {
    const ulong magnitude = bits_from(digits, ORIGIN);
    const ulong most = IS_SIGNED ? SIGN_BIT - !is_negative : is_negative ? 0 : ULONG_MAX;
    if (highest >= ORIGIN + 64 || magnitude > most) {
        REPORT_FAULT(RANGE_FAULT, 0, 0);
    }
    return is_negative ? -magnitude : magnitude;
}

#endif

/// One group. The total is laid out as accumulator.cl says.
GROUP_KERNEL void round_total(BOUND_FROM_HOST, __global const uint* zeros, __global RESULT* result,
                              ulong result_offset) {
    __local long digits[TOTAL_WORDS + 2];
    __local int used[2]; // the lowest and the highest digit that is not zero
    START_READING();
    __global const uint* total = zeros + COUNTER_WORDS;
    if (item_id() == 0) {
        used[0] = TOTAL_WORDS;
        used[1] = -1;
    }
    sync_group();
    for (int word = item_id(); word < TOTAL_WORDS + 2; word += GROUP_SIZE) {
        digits[word] = word < TOTAL_WORDS ? (long)total[word] - total[TOTAL_WORDS + word] : 0;
        if (digits[word] != 0) {
            atomic_min(used, word);
            atomic_max(used + 1, word);
        }
    }
    sync_group();
    if (item_id() != 0) {
        return;
    }

    RESULT bits = 0;
    if (used[1] >= 0) {
        const bool is_negative = digits[used[1]] < 0;
        int highest = 0;
        long borrowed = 0;
        for (int word = used[0]; word <= used[1]; ++word) {
            const long digit = (is_negative ? -digits[word] : digits[word]) + borrowed;
            borrowed = digit >> 32;
            digits[word] = (uint)digit;
            highest = (uint)digit != 0 ? 32 * word + 31 - (int)clz((uint)digit) : highest;
        }
        const uint lowest_digit = (uint)digits[used[0]];
        const int lowest = 32 * used[0] + 31 - (int)clz(lowest_digit & -lowest_digit);
        bits = result_from(digits, lowest, highest, is_negative, BOUND);
    }
#if FRACTION_BITS
    // As in number.cl: 1 and 2 are the infinities, and any other is NaN.
    const uint not_finite = total[2 * TOTAL_WORDS];
    if (not_finite != 0) {
        bits = INFINITY_BITS | (not_finite == 1   ? 0
                                : not_finite == 2 ? SIGN_BIT
                                                  : (RESULT)1 << (FRACTION_BITS - 1));
    }
#endif
    result[result_offset] = bits;
}
