#include "../common/fold.cl"

#include "../common/group_scan.cl"

/// Stores each tile's total. The first one starts with `initial`, if there is one.
GROUP_KERNEL void reduce_tiles(__global const ELEMENT* input, ulong input_offset, ulong count,
                               uint has_initial, ELEMENT initial, __global ELEMENT* totals) {
    __local ELEMENT staging[STAGING_SIZE];
    __local Carry cells[GROUP_SIZE];
    const Tile tile = tile_at(get_group_id(0), count);
    Carry total = total_of_run(stage_run(input + input_offset, tile, staging), run_size(tile));
    if (has_initial && tile.index == 0 && item_id() == 0) {
        total = combine(initial, total);
    }
    store_group_total(total, run_count(tile), cells, totals + tile.index);
}
