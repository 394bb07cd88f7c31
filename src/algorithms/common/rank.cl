// The order of keys. They are handled as unsigned integers of type KEY, so that it does not depend on what a
// device does with NaNs, subnormals or doubles.
#pragma once

#define ALL_BITS (~(KEY)0)
#define SIGN_BIT (ALL_BITS - (ALL_BITS >> 1))
#define DIRECTION (DESCENDING ? ALL_BITS : 0)

#if KEY_IS_FLOAT

#define INFINITY_BITS ((KEY)(sizeof(KEY) == 4 ? 0x7f800000UL : 0x7ff0000000000000UL))
#define LAST_KEY ALL_BITS

/// Keys are in the order of their ranks. Both zeros have one rank, and every NaN has the highest.
static KEY rank_of(KEY key) {
    const KEY magnitude = key & ~SIGN_BIT;
    const KEY ascending = key == magnitude ? SIGN_BIT + magnitude : SIGN_BIT - magnitude;
    return magnitude > INFINITY_BITS ? ALL_BITS : ascending ^ DIRECTION;
}

#else

#define LAST_KEY rank_of(ALL_BITS)

static KEY rank_of(KEY key) {
    return key ^ (KEY_IS_SIGNED ? SIGN_BIT : 0) ^ DIRECTION;
}

#endif
