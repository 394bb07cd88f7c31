// Merging two sorted runs in parts that do not depend on each other. Of equal keys, the first run's come
// first. The including file says how to read the runs: first_keys_at(index), second_keys_at(index), and with
// HAS_VALUES, first_values_at(index) and second_values_at(index). They may use RUNS_PARAMETERS, which RUNS
// passes on. Keys out of order give some order, and no stray access.
#pragma once

#include "../common/rank.cl"
#include "../common/tile.cl"

#if HAS_VALUES
#define IF_VALUES(statement) statement
#else
#define IF_VALUES(statement)
#endif

/// The indexes of two runs, or of a part of each.
typedef struct {
    ulong first;
    ulong first_size;
    ulong second;
    ulong second_size;
} Runs;

/// Whether the first run's key at `index` is one of the first `merged` keys.
static bool is_among_merged(Runs runs, ulong index, ulong merged, RUNS_PARAMETERS) {
    return rank_of(first_keys_at(runs.first + index)) <=
           rank_of(second_keys_at(runs.second + merged - index - 1));
}

/// How many of the first `merged` keys come from the first run.
static ulong taken_from_first(Runs runs, ulong merged, RUNS_PARAMETERS) {
    ulong least = merged - min(merged, runs.second_size);
    ulong most = min(merged, runs.first_size);
    while (least < most) {
        const ulong middle = least + (most - least) / 2;
        if (is_among_merged(runs, middle, merged, RUNS)) {
            least = middle + 1;
        } else {
            most = middle;
        }
    }
    return least;
}

/// What makes `size` keys after the first `merged`, given taken_from_first() at both ends.
static Runs part_of(Runs runs, ulong merged, uint size, ulong taken_before, ulong taken_after) {
    Runs part;
    part.first = runs.first + taken_before;
    part.first_size = clamp(taken_after, taken_before, taken_before + size) - taken_before;
    part.second = runs.second + merged - taken_before;
    part.second_size = size - part.first_size;
    return part;
}

#if SERIAL

/// Returns whether the keys were in order.
static bool merge_part(Runs part, __global KEY* merged_keys, __global VALUE* merged_values,
                       __local KEY* staged, __local ushort* order, RUNS_PARAMETERS) {
    const ulong first_end = part.first + part.first_size;
    const ulong second_end = part.second + part.second_size;
    ulong first = part.first;
    ulong second = part.second;
    ulong place = 0;
    KEY last_rank = 0;
    bool is_in_order = true;
#define PUT(key, value)                                                                                      \
    is_in_order &= last_rank <= rank_of(key);                                                                \
    last_rank = rank_of(key);                                                                                \
    merged_keys[place] = key;                                                                                \
    IF_VALUES(merged_values[place] = value);                                                                 \
    ++place
    while (first < first_end && second < second_end) {
        const KEY one = first_keys_at(first);
        const KEY other = second_keys_at(second);
        const bool takes_first = rank_of(one) <= rank_of(other);
        const KEY key = takes_first ? one : other;
        PUT(key, takes_first ? first_values_at(first) : second_values_at(second));
        first += takes_first;
        second += !takes_first;
    }
    for (; first < first_end; ++first) {
        const KEY key = first_keys_at(first);
        PUT(key, first_values_at(first));
    }
    for (; second < second_end; ++second) {
        const KEY key = second_keys_at(second);
        PUT(key, second_values_at(second));
    }
    return is_in_order;
}

#else

/// Sets the caller's run of `order` to the places in `staged` that its keys come from.
static void order_run(__local const KEY* staged, uint first_size, uint size, __local ushort* order) {
    const uint merged = run_start();
    if (merged >= size) {
        return;
    }
    uint first = merged - min(merged, size - first_size);
    for (uint most = min(merged, first_size); first < most;) {
        const uint middle = (first + most) / 2;
        const bool is_taken = rank_of(staged[middle]) <= rank_of(staged[first_size + merged - middle - 1]);
        first = is_taken ? middle + 1 : first;
        most = is_taken ? most : middle;
    }
    uint second = first_size + merged - first;
    KEY first_rank = rank_of(staged[min(first, size - 1)]);
    KEY second_rank = rank_of(staged[min(second, size - 1)]);
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        const bool takes_first = second >= size || (first < first_size && first_rank <= second_rank);
        const uint taken = takes_first ? first++ : second++;
        const KEY next_rank = rank_of(staged[min(taken + 1, size - 1)]);
        order[merged + i] = (ushort)taken;
        first_rank = takes_first ? next_rank : first_rank;
        second_rank = takes_first ? second_rank : next_rank;
    }
}

/// The whole group calls this, for up to TILE_SIZE keys. Returns whether those that the caller saw were in
/// order.
static bool merge_part(Runs part, __global KEY* merged_keys, __global VALUE* merged_values,
                       __local KEY* staged, __local ushort* order, RUNS_PARAMETERS) {
    const uint first_size = (uint)part.first_size;
    const uint size = first_size + (uint)part.second_size;
    KEY stripe[ITEMS];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const uint i = k * GROUP_SIZE + item_id();
        stripe[k] = i < first_size ? first_keys_at(part.first + i)
                    : i < size     ? second_keys_at(part.second + i - first_size)
                                   : 0;
    }
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        staged[k * GROUP_SIZE + item_id()] = stripe[k];
    }
    sync_group();
    order_run(staged, first_size, size, order);
    sync_group();

    bool is_in_order = true;
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const uint i = k * GROUP_SIZE + item_id();
        if (i < size) {
            const uint from = order[i];
            is_in_order &= i == 0 || i == first_size || rank_of(staged[i - 1]) <= rank_of(stripe[k]);
            merged_keys[i] = staged[from];
            IF_VALUES(merged_values[i] = from < first_size
                                             ? first_values_at(part.first + from)
                                             : second_values_at(part.second + from - first_size));
        }
    }
    return is_in_order;
}

#endif
