// A GPU's half of reduce_by_key.cl.
#pragma once

/// Also leaves the tile's values in `staging`, and marks its `heads`. The whole group calls this.
static Carry total_of_run(__global const KEY* keys, __global const ELEMENT* values, Tile tile,
                          __local ELEMENT* staging, __local uchar* heads) {
    if (tile.size == TILE_SIZE && tile.index > 0) {
        __global const KEY* stripe = keys + tile.first + item_id();
        UNROLLED for (int i = 0; i < TILE_SIZE; i += GROUP_SIZE) {
            (heads + item_id())[i] = rank_of(stripe[i]) != rank_of(stripe[i - 1]);
        }
    } else {
        for (uint i = item_id(); i < tile.size; i += GROUP_SIZE) {
            heads[i] = is_head(keys, tile.first + i);
        }
    }
    STAGED const ELEMENT* run = stage_run(values, tile, staging);
    const uint size = run_size(tile);
    if (size == 0) {
        return 0;
    }
    Carry total = carry_of(heads[run_start()], run[0]);
    for (uint i = 1; i < size; ++i) {
        total = combine(total, carry_of(heads[run_start() + i], run[i]));
    }
    return total;
}

static Carry sweep_tile(__global const KEY* keys, __global const ELEMENT* values, Tile tile,
                        __global ulong* chain, __global KEY* unique_keys, __global ELEMENT* totals,
                        ulong capacity, __local ELEMENT* staging, __local uchar* heads,
                        __local ushort* head_places, __local Carry* cells) {
    offer_runs(total_of_run(keys, values, tile, staging, heads), tile, chain, cells);
    const Total before = before_tile(tile, chain, cells);
    const Carry in_tile = total_of_first(run_count(tile), cells);

    // Each head takes the total that ends before it, and notes its place, so that the group can write in
    // stripes. Only the array's first element has nothing before it, and it is a head.
    Carry running = up_to_item(before, cells).value;
    for (uint i = run_start(); i < run_start() + run_size(tile); ++i) {
        const Carry element = carry_of(heads[i], staging[i]);
        if (element.x != 0) {
            staging[i] = total_in(running);
            head_places[running.x - before.value.x] = (ushort)i;
        }
        running = combine(running, element);
    }
    sync_group();

    for (uint head = item_id(); head < in_tile.x; head += GROUP_SIZE) {
        const ulong place = before.value.x + head;
        if (place < capacity) {
            unique_keys[place] = keys[tile.first + head_places[head]];
            if (place > 0) {
                totals[place - 1] = staging[head_places[head]];
            }
        }
    }
    return followed_by(before, in_tile).value;
}
