// Merges two inputs: one launch finds where each tile of the output starts in them, and the next fills it.
#define RUNS_PARAMETERS BOUND_PARAMETERS
#define RUNS BOUND

#include "merge_path.cl"

static Runs whole_inputs(ulong first_size, ulong count) {
    const Runs runs = {0, first_size, 0, count - first_size};
    return runs;
}

/// A work-item for each tile, and one for the end. It also checks the order across its place in each input.
GROUP_KERNEL void find_starts(BOUND_FROM_HOST, ulong first_size, ulong count, __global ulong* starts) {
    START_READING();
    if (get_global_id(0) > (count + TILE_SIZE - 1) / TILE_SIZE) {
        return;
    }
    const ulong merged = min((ulong)get_global_id(0) * TILE_SIZE, count);
    const ulong first = taken_from_first(whole_inputs(first_size, count), merged, RUNS);
    const ulong second = merged - first;
    starts[get_global_id(0)] = first;
    if ((first > 0 && first < first_size &&
         rank_of(first_keys_at(first - 1)) > rank_of(first_keys_at(first))) ||
        (second > 0 && second < count - first_size &&
         rank_of(second_keys_at(second - 1)) > rank_of(second_keys_at(second)))) {
        REPORT_FAULT(ORDER_FAULT, 0, 0);
    }
}

GROUP_KERNEL void merge_tiles(BOUND_FROM_HOST, ulong first_size, ulong count, __global const ulong* starts,
                              __global KEY* keys, ulong keys_offset, __global VALUE* values,
                              ulong values_offset) {
    __local KEY staged[LOCAL_TILE_SIZE];
    __local ushort order[LOCAL_TILE_SIZE];
    START_READING();
    const Tile tile = tile_at(get_group_id(0), count);
    const ulong before = starts[tile.index];
    const ulong after = starts[tile.index + 1];
    const Runs part = part_of(whole_inputs(first_size, count), tile.first, tile.size, before, after);
    const bool is_in_order =
        merge_part(part, keys + keys_offset + tile.first,
                   values + (HAS_VALUES ? values_offset + tile.first : 0), staged, order, RUNS);
    REPORT_STRAY_READS();
    if (!is_in_order || part.first_size != after - before) {
        REPORT_FAULT(ORDER_FAULT, 0, 0);
    }
}
