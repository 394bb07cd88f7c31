// The order of keys. They are handled as unsigned integers of type KEY, so that it does not depend on what a
// device does with NaNs, subnormals or doubles.
#pragma once

#define ALL_BITS ((KEY) ~(KEY)0)
#define DIRECTION (DESCENDING ? ALL_BITS : 0)

#if KEY_FLOAT_SIZE

#define SIGN_BIT ((KEY)((KEY)1 << (8 * KEY_FLOAT_SIZE - 1)))
#define INFINITY_BITS                                                                                        \
    ((KEY)(KEY_FLOAT_SIZE == 2 ? 0x7c00UL : KEY_FLOAT_SIZE == 4 ? 0x7f800000UL : 0x7ff0000000000000UL))
#define LAST_KEY ALL_BITS

/// Keys are in the order of their ranks. Both zeros have one rank, and every NaN has the highest.
static KEY rank_of(KEY key) {
    const KEY magnitude = key & ~SIGN_BIT;
    const KEY ascending = key == magnitude ? SIGN_BIT + magnitude : SIGN_BIT - magnitude;
    return magnitude > INFINITY_BITS ? ALL_BITS : ascending ^ DIRECTION;
}

/// A zero comes back as 0.0, and a NaN as a quiet one.
static KEY key_of(KEY rank) {
    const KEY ascending = rank ^ DIRECTION;
    const KEY key = ascending >= SIGN_BIT ? ascending - SIGN_BIT : SIGN_BIT | (SIGN_BIT - ascending);
    return rank == ALL_BITS ? INFINITY_BITS | INFINITY_BITS >> 1 : key;
}

#else

#define SIGN_BIT ((KEY)(ALL_BITS - (ALL_BITS >> 1)))
#define LAST_KEY rank_of(ALL_BITS)

static KEY rank_of(KEY key) {
    return key ^ (KEY_IS_SIGNED ? SIGN_BIT : 0) ^ DIRECTION;
}

static KEY key_of(KEY rank) {
    return rank_of(rank);
}

#endif

/// The order of a stable sort, where the two keys come from different runs.
static bool comes_before(KEY other_rank, KEY rank, bool other_run_is_earlier) {
    return other_run_is_earlier ? other_rank <= rank : other_rank < rank;
}
