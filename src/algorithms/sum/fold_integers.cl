// The fold for integers, and for products of integers of up to 32 bits: each term fits 64 bits, and its two
// halves are summed apart, so neither sum can overflow.
#include "tile.cl"

#ifdef Y_BITS
#define TERM_AT(index) (as_ulong(to_long(X_AT(index))) * as_ulong(to_long(Y_AT(index))))
#define TERM_IS_SIGNED ((X_KIND == SIGNED) | (Y_KIND == SIGNED))
#define TERM_IS_NARROW (X_SIZE + Y_SIZE <= 4)
#else
#define TERM_AT(index) as_ulong(to_long(X_AT(index)))
#define TERM_IS_SIGNED (X_KIND == SIGNED)
#define TERM_IS_NARROW (X_SIZE <= 4)
#endif

INLINE uint fold_tiles(Words words, BOUND_PARAMETERS, ulong start, uint tiles) {
    // Flipping the sign bit adds 2^63 to a signed term and makes it unsigned, which vectorizes better.
    const ulong bias = (ulong)(TERM_IS_SIGNED & !TERM_IS_NARROW) << 63;
    const uint terms = tiles * (STEPS * LANES);
    ulong wrapped = 0;
    ulong upper = 0;
#if GROUP_SIZE > 1
#pragma unroll STEPS
#endif
    for (ulong index = 0; index < terms; ++index) {
        const ulong term = TERM_AT(start + index * GROUP_SIZE) ^ bias;
        wrapped += term;
        upper += TERM_IS_NARROW ? 0 : term >> 32;
    }
    deposit_long(words, as_long(wrapped - (upper << 32)), 0);
    deposit_long(words, as_long(upper - terms * (bias >> 32)), 32);
    return 0;
}
