#include "../common/fold.cl"

#include "../common/gather.cl"

/// Each group takes `share` tiles.
GROUP_KERNEL void reduce(__global const ELEMENT* input, ulong input_offset, ulong count, uint share,
                         ELEMENT initial, ZEROS, __global ELEMENT* result) {
    __local ELEMENT staging[STAGING_SIZE];
    __local Carry cells[GROUP_SIZE];
    __local uint is_last;
    CLEAR_NEXT_ZEROS();
    Total own = no_total();
    for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
        const Tile tile = tile_at(index, count);
        scan_group(total_of_run(stage_run(input + input_offset, tile, staging), run_size(tile)), cells);
        if (item_id() == 0) {
            own = followed_by(own, total_of_first(run_count(tile), cells));
        }
    }
    const Total all = gather(own.value, zeros, &is_last, cells);
    if (all.exists && item_id() == 0) {
        *result = combine(initial, all.value);
    }
}
