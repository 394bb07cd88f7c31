// Adds the elements of x, or the products of x and y, to an exact total.
//
// The host picks a fold. Each defines fold_tiles(), which adds a work-item's part of consecutive tiles to the
// group's accumulator, and returns what it met that is not finite.
#include "../common/zeros.cl"

#if defined(FOLD_WINDOW)
#include "fold_window.cl"
#elif defined(FOLD_INTEGERS)
#include "fold_integers.cl"
#else
#include "fold_direct.cl"
#endif

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
add_exactly(ZEROS, uint count, uint tiles_per_group, __global const X_BITS* x, ulong x_offset
#ifdef Y_BITS
            ,
            __global const Y_BITS* y, ulong y_offset
#endif
) {
    __global uint* total = zeros;
    CLEAR_NEXT_ZEROS();
    x += x_offset;
#ifdef Y_BITS
    y += y_offset;
#endif
    ACCUMULATOR_STORAGE(words);
    clear_words(words);

    const uint tiles = count / TILE;
    const uint first_tile = min((uint)get_group_id(0) * tiles_per_group, tiles);
    const ulong start = (ulong)first_tile * TILE + get_local_id(0) * LANES;
    uint not_finite = fold_tiles(words, OPERANDS, start, min(tiles_per_group, tiles - first_tile));
    for (uint index = tiles * TILE + get_global_id(0); index < count; index += get_global_size(0)) {
        not_finite |= deposit_element(words, OPERANDS, index);
    }

    if (not_finite != 0) {
        atomic_or(total + 2 * TOTAL_WORDS, not_finite);
    }
    publish_words(words, total);
}
