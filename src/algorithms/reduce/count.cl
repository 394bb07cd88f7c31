// Counts the elements of an input of zeros and ones.
#define STORED uchar
#define ELEMENT uint

#include "../common/batch.cl"

typedef ulong Carry;

#define combine(earlier, later) ((earlier) + (later))

#include "../common/gather.cl"

/// Each group takes `share` tiles.
GROUP_KERNEL void count_ones(BOUND_FROM_HOST, ulong count, uint share, ZEROS, __global ulong* result,
                             ulong result_offset) {
    __local Carry cells[GROUP_SIZE];
    __local uint is_last;
    START_READING();
    CLEAR_NEXT_ZEROS();
    uint ones = 0;
    for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
        const Tile tile = tile_at(index, count);
        for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
            ELEMENT batch[BATCH];
            const uint loaded = load_batch(tile, start, batch, SOURCE);
            UNROLLED for (uint k = 0; k < BATCH; ++k) {
                ones += batch[k];
            }
            ones -= (BATCH - loaded) * batch[0];
        }
    }
    REPORT_STRAY_READS();
    scan_group(ones, cells, BOUND);
    const Total all = gather(total_of_first(GROUP_SIZE, cells, BOUND), zeros, &is_last, cells, BOUND);
    if (all.exists && item_id() == 0) {
        result[result_offset] = all.value;
    }
}
