// The fold for operands that no faster one takes: every element goes straight to the accumulator.
#include "tile.cl"

INLINE uint fold_tiles(Words words, BOUND_PARAMETERS, ulong start, uint tiles) {
    uint not_finite = 0;
    for (uint tile = 0; tile < tiles; ++tile) {
        not_finite |= deposit_tile(words, BOUND, start + (ulong)tile * TILE);
        rejoin_warp();
    }
    return not_finite;
}
