// Adds the elements of x, or the products of x and y, to an exact total.
//
// The host picks a fold. Each defines fold_tiles(), which adds a work-item's part of consecutive tiles to the
// group's accumulator, and returns what it met that is not finite.
#define ITEMS (STEPS * LANES)

#include "../common/between_groups.cl"

#if defined(FOLD_WINDOW)
#include "fold_window.cl"
#elif defined(FOLD_INTEGERS)
#include "fold_integers.cl"
#else
#include "fold_direct.cl"
#endif

/// Takes `count` elements from `first` on. The total follows the counter in the zeros. A GPU's last group
/// copies it to `result`.
GROUP_KERNEL void add_exactly(BOUND_FROM_HOST, ZEROS, __global uint* result, ulong first, uint count,
                              uint tiles_per_group) {
    __local uint is_last;
    __global uint* total = zeros + COUNTER_WORDS;
    CLEAR_NEXT_ZEROS();
    START_READING();
    ACCUMULATOR_STORAGE(words);
    clear_words(words);

    const uint tiles = count / TILE;
    const uint first_tile = min((uint)get_group_id(0) * tiles_per_group, tiles);
    const ulong start = first + (ulong)first_tile * TILE + get_local_id(0) * LANES;
    uint not_finite = fold_tiles(words, BOUND, start, min(tiles_per_group, tiles - first_tile));
    for (uint index = tiles * TILE + get_global_id(0); index < count; index += get_global_size(0)) {
        not_finite |= deposit_element(words, BOUND, first + index);
    }
    REPORT_STRAY_READS();

    post_bits(total + 2 * TOTAL_WORDS, not_finite);
    publish_words(words, total);
#if !SERIAL
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (ends_last(0, zeros, &is_last)) {
        for (uint word = item_id(); word <= 2 * TOTAL_WORDS; word += GROUP_SIZE) {
            result[word] = posted_word(total + word);
        }
        if (item_id() == 0) {
            post_word(zeros, 0); // a further launch may add to this total
        }
    }
#endif
}
