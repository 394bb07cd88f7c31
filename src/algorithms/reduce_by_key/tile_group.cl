// A GPU's half of reduce_by_key.cl. The tile's keys, its values and its totals take turns in `slots`.
#pragma once

/// Leaves the values in `slots`, and returns a bit for each of the caller's run that is a head. The whole
/// group calls this.
static uint stage_values(Tile tile, __local Slot* slots, BOUND_PARAMETERS) {
    ELEMENT stripe[ITEMS];
    __local KEY* staged_ranks = (__local KEY*)slots;
    __local ELEMENT* staged_values = (__local ELEMENT*)slots;
    // The array's first key is a head, so anything else stands before it.
    KEY previous = item_id() != 0    ? 0
                   : tile.index == 0 ? ~rank_of(keys_at(0))
                                     : rank_of(keys_at(tile.first - 1));
    if (tile.size == TILE_SIZE) {
        UNROLLED for (uint k = 0; k < ITEMS; ++k) {
            (staged_ranks + item_id())[k * GROUP_SIZE] =
                rank_of(keys_at(tile.first + item_id() + k * GROUP_SIZE));
            stripe[k] = values_at(tile.first + item_id() + k * GROUP_SIZE);
        }
    } else {
        // The last key fills the tile up, and so makes no head.
        UNROLLED for (uint k = 0; k < ITEMS; ++k) {
            const uint i = min(k * GROUP_SIZE + item_id(), tile.size - 1);
            (staged_ranks + item_id())[k * GROUP_SIZE] = rank_of(keys_at(tile.first + i));
            stripe[k] = values_at(tile.first + i);
        }
    }
    sync_group();

    previous = item_id() == 0 ? previous : staged_ranks[run_start() - 1];
    uint heads = 0;
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        const KEY rank = (staged_ranks + run_start())[i];
        heads |= rank != previous ? 1U << i : 0;
        previous = rank;
    }
    sync_group();

    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        (staged_values + item_id())[k * GROUP_SIZE] = stripe[k];
    }
    sync_group();
    return heads;
}

/// Sets `run` to the totals since the last head or the run's start, and returns the run's carry.
static Carry scan_run(__local const Slot* slots, uint heads, uint size, ELEMENT* run, BOUND_PARAMETERS) {
    __local const ELEMENT* values = (__local const ELEMENT*)slots + run_start();
    run[0] = values[0];
    UNROLLED for (uint i = 1; i < ITEMS; ++i) {
        const ELEMENT value = values[i];
        run[i] = i >= size ? run[i - 1] : heads & 1U << i ? value : operation(run[i - 1], value);
    }
    return carry_of(popcount(heads), run[ITEMS - 1]);
}

static Carry summarize_run(Tile tile, __local Slot* slots, BOUND_PARAMETERS) {
    ELEMENT run[ITEMS];
    const uint heads = stage_values(tile, slots, BOUND);
    return scan_run(slots, heads, run_size(tile), run, BOUND);
}

/// Gives each head of the tile its place, and the tile's part of the total that ends before it, so that the
/// group can write in stripes. `earlier` is the carry of the runs before the caller's.
static void list_heads(const ELEMENT* run, uint heads, Total earlier, __local ELEMENT* ended,
                       __local ushort* head_places, BOUND_PARAMETERS) {
    const uint first = (uint)earlier.value.x;
    uint head = first;
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        if (heads & 1U << i) {
            ended[head] = i == 0 ? total_in(earlier.value) : run[i == 0 ? 0 : i - 1];
            head_places[head++] = (ushort)(run_start() + i);
        }
    }
    if (earlier.exists && heads != 0 && heads % 2 == 0) {
        ended[first] = operation(total_in(earlier.value), ended[first]);
    }
}

static Carry sweep_tile(Tile tile, CHAIN_PARAMETERS, __global KEY* unique_keys, __global ELEMENT* totals,
                        ulong capacity, __local Slot* slots, __local ushort* head_places,
                        __local Carry* cells, BOUND_PARAMETERS) {
    __local ELEMENT* ended = (__local ELEMENT*)slots;
    ELEMENT run[ITEMS];
    const uint heads = stage_values(tile, slots, BOUND);
    offer_runs(scan_run(slots, heads, run_size(tile), run, BOUND), tile, CHAIN, cells, BOUND);
    list_heads(run, heads, up_to_item(no_total(), cells, BOUND), ended, head_places, BOUND);
    const Carry in_tile = total_of_first(run_count(tile), cells, BOUND);
    const Total before = before_tile(tile, CHAIN, cells, BOUND);
    sync_group();

    for (uint head = item_id(); head < in_tile.x; head += GROUP_SIZE) {
        const ulong place = before.value.x + head;
        if (place < capacity) {
            const uint i = head_places[head];
            unique_keys[place] = keys_at(tile.first + i);
            if (head > 0) {
                totals[place - 1] = ended[head];
            } else if (place > 0) {
                totals[place - 1] =
                    i == 0 ? total_in(before.value) : operation(total_in(before.value), ended[0]);
            }
        }
    }
    return followed_by(before, in_tile, BOUND).value;
}
