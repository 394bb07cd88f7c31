// A merge sort in which each key finds its own place: its place in its run, plus the number of keys that come
// before it in each other run. Of equal keys, those of an earlier run come first.
#include "../common/rank.cl"
#include "../common/tile.cl"

/// Sorts each tile, starting from runs of one key. The output may be the input.
GROUP_KERNEL void sort_tiles(__global const KEY* keys, ulong keys_offset, __global const VALUE* values,
                             ulong values_offset, uint count, __global KEY* sorted_keys,
                             ulong sorted_keys_offset, __global VALUE* sorted_values,
                             ulong sorted_values_offset) {
    __local KEY ranks[TILE_SIZE];
    const Tile tile = tile_at(get_group_id(0), count);
    KEY own_keys[ITEMS];
    VALUE own_values[ITEMS];
    uint places[ITEMS];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        places[k] = k * GROUP_SIZE + item_id();
        const bool exists = places[k] < tile.size;
        own_keys[k] = exists ? keys[keys_offset + tile.first + places[k]] : LAST_KEY;
        own_values[k] = HAS_VALUES && exists ? values[values_offset + tile.first + places[k]] : 0;
    }

    for (uint run_size = 1; run_size < tile.size; run_size *= 2) {
        uint searched[ITEMS];
        UNROLLED for (uint k = 0; k < ITEMS; ++k) {
            ranks[places[k]] = rank_of(own_keys[k]);
            searched[k] = (places[k] ^ run_size) & ~(run_size - 1);
        }
        sync_group();
        for (uint step = run_size / 2; step > 0; step /= 2) {
            UNROLLED for (uint k = 0; k < ITEMS; ++k) {
                const KEY other = ranks[searched[k] + step - 1];
                searched[k] += comes_before(other, rank_of(own_keys[k]), places[k] & run_size) ? step : 0;
            }
        }
        UNROLLED for (uint k = 0; k < ITEMS; ++k) {
            const bool is_after_last =
                comes_before(ranks[searched[k]], rank_of(own_keys[k]), places[k] & run_size);
            places[k] = (places[k] & ~run_size) + (searched[k] & (run_size - 1)) + is_after_last;
        }
        sync_group();
    }

#if !SERIAL
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        if (places[k] < tile.size) {
            sorted_keys[sorted_keys_offset + tile.first + places[k]] = own_keys[k];
            if (HAS_VALUES) {
                sorted_values[sorted_values_offset + tile.first + places[k]] = own_values[k];
            }
        }
    }
}

// The searches that a work-item has in flight.
#define SEARCHES 4

/// Merges each `ways` neighbouring runs into one, with a work-item for each key.
GROUP_KERNEL void merge_runs(__global const KEY* keys, ulong keys_offset, __global const VALUE* values,
                             ulong values_offset, uint count, uint run_size, uint ways,
                             __global KEY* sorted_keys, ulong sorted_keys_offset,
                             __global VALUE* sorted_values, ulong sorted_values_offset) {
    const uint i = get_global_id(0);
    if (i >= count) {
        return;
    }
    keys += keys_offset;
    const KEY key = keys[i];
    const VALUE value = HAS_VALUES ? values[values_offset + i] : 0;
    const KEY rank = rank_of(key);
    const uint own_way = i / run_size % ways;
    const uint first = i - i % run_size - own_way * run_size;
    const uint end = min(first + ways * run_size, count);

    uint place = first + i % run_size;
    for (uint other = 0; other + 1 < ways; other += SEARCHES) {
        uint searched[SEARCHES];
        uint run_ends[SEARCHES];
        UNROLLED for (uint k = 0; k < SEARCHES; ++k) {
            const uint way = other + k + (other + k >= own_way);
            searched[k] = min(first + way * run_size, end);
            run_ends[k] = min(searched[k] + run_size, end);
            place -= searched[k];
        }
        for (uint step = 1U << (31 - clz(run_size)); step > 0; step /= 2) {
            UNROLLED for (uint k = 0; k < SEARCHES; ++k) {
                // A step that would pass the run's end goes to its end.
                const uint next = min(searched[k] + step, run_ends[k]);
                searched[k] =
                    comes_before(rank_of(keys[next - 1]), rank, other + k < own_way) ? next : searched[k];
            }
        }
        UNROLLED for (uint k = 0; k < SEARCHES; ++k) {
            place += searched[k];
        }
    }
    sorted_keys[sorted_keys_offset + place] = key;
    if (HAS_VALUES) {
        sorted_values[sorted_values_offset + place] = value;
    }
}
