#include "../common/fold.cl"

#include "../common/gather.cl"

/// Each group takes `share` tiles.
GROUP_KERNEL void reduce(BOUND_FROM_HOST, ulong count, uint share, ZEROS, __global ELEMENT* result,
                         ulong result_offset) {
    STAGING(staging);
    __local Carry cells[GROUP_SIZE];
    __local uint is_last;
    START_READING();
    CLEAR_NEXT_ZEROS();
    Total own = no_total();
    for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
        const Tile tile = tile_at(index, count);
        scan_group(total_of_run(stage_run(tile, staging, BOUND), run_size(tile), BOUND), cells, BOUND);
        if (item_id() == 0) {
            own = followed_by(own, total_of_first(run_count(tile), cells, BOUND), BOUND);
        }
    }
    REPORT_STRAY_READS();
    const Total all = gather(own.value, zeros, &is_last, cells, BOUND);
    if (all.exists && item_id() == 0) {
        result[result_offset] = combine(INITIAL, all.value);
    }
}
