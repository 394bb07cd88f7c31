// A binary search in `sorted` for each key. All take the same number of steps, so several are in flight.
#include "../common/rank.cl"
#include "../common/tile.cl"

#define SEARCHES (SERIAL ? 8 : ITEMS)

GROUP_KERNEL void search(BOUND_FROM_HOST, ulong sorted_count, ulong count, __global PLACE* places,
                         ulong places_offset) {
    START_READING();
    const Tile tile = tile_at(get_group_id(0), count);
    for (uint start = item_id(); start < tile.size; start += SEARCHES * GROUP_SIZE) {
        KEY ranks[SEARCHES];
        INDEX lowest[SEARCHES]; // the place is at most `span` beyond this
        UNROLLED for (uint k = 0; k < SEARCHES; ++k) {
            ranks[k] = rank_of(keys_at(tile.first + min(start + k * GROUP_SIZE, tile.size - 1)));
            lowest[k] = 0;
        }
        for (INDEX span = (INDEX)sorted_count; span > 0; span /= 2) {
            const INDEX step = span - span / 2;
            UNROLLED for (uint k = 0; k < SEARCHES; ++k) {
                lowest[k] +=
                    comes_before(rank_of(sorted_at(lowest[k] + step - 1)), ranks[k], UPPER) ? step : 0;
            }
        }
        UNROLLED for (uint k = 0; k < SEARCHES; ++k) {
            if (start + k * GROUP_SIZE < tile.size) {
                places[places_offset + tile.first + start + k * GROUP_SIZE] = (PLACE)lowest[k];
            }
        }
    }
    REPORT_STRAY_READS();
}
