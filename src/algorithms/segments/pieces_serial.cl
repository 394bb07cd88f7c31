// A CPU's half of sort_segments.cl: a merge sort of each piece, between its two places.
#pragma once

// The length of the first runs, in which a key is compared with every other.
#define FIRST_RUN 16

typedef uint Boundaries;

/// The target may be the source. Counting the keys before each one takes no branch.
static void sort_first_run(ulong start, uint size, RUNS_PARAMETERS, __global KEY* sorted_keys,
                           __global VALUE* sorted_values) {
    KEY held_keys[FIRST_RUN];
    KEY ranks[FIRST_RUN];
    VALUE held_values[FIRST_RUN];
    for (uint i = 0; i < FIRST_RUN; ++i) {
        held_keys[i] = i < size ? keys[start + i] : LAST_KEY;
        held_values[i] = HAS_VALUES && i < size ? values[start + i] : 0;
        ranks[i] = rank_of(held_keys[i]);
    }
    for (uint i = 0; i < size; ++i) {
        uint place = 0;
        for (uint other = 0; other < FIRST_RUN; ++other) {
            place += (ranks[other] < ranks[i]) | ((ranks[other] == ranks[i]) & (other < i));
        }
        sorted_keys[start + place] = held_keys[i];
        IF_VALUES(sorted_values[start + place] = held_values[i]);
    }
}

static void sort_piece(ulong start, uint size, bool ends_in_spare, ARRAY_PARAMETERS) {
    const uint merges = size <= FIRST_RUN ? 0 : 32 - clz((size - 1) / FIRST_RUN);
    bool is_in_spare = ends_in_spare != (merges % 2 != 0);
    for (uint run = 0; run < size; run += FIRST_RUN) {
        sort_first_run(start + run, min(size - run, (uint)FIRST_RUN), own_keys, own_values,
                       is_in_spare ? spare_keys : own_keys, is_in_spare ? spare_values : own_values);
    }
    for (uint run_size = FIRST_RUN; run_size < size; run_size *= 2, is_in_spare = !is_in_spare) {
        for (uint pair = 0; pair < size; pair += 2 * run_size) {
            const uint middle = min(pair + run_size, size);
            const Runs runs = {start + pair, middle - pair, start + middle,
                               min(middle + run_size, size) - middle};
            merge_part(runs, (is_in_spare ? own_keys : spare_keys) + runs.first,
                       (is_in_spare ? own_values : spare_values) + (HAS_VALUES ? runs.first : 0), 0, 0,
                       is_in_spare ? spare_keys : own_keys, is_in_spare ? spare_values : own_values);
        }
    }
}

/// Returns the rounds that its segments still need.
static uint sort_tile(ulong count, ulong segments, ARRAY_PARAMETERS, __global Segment* outer,
                      __local KEY* ranks, __local ushort* origins, __local Boundaries* votes,
                      BOUND_PARAMETERS) {
    const ulong origin = (ulong)get_group_id(0) * STRIDE;
    const ulong next_cut = min(origin + STRIDE, count);
    ulong index = first_offset_above(origin, segments, votes, BOUND);
    Segment segment = (Segment)(OFFSET(index - 1), OFFSET(index));
    outer[0] = segment;
    for (;; segment = (Segment)(segment.y, OFFSET(++index))) {
        const uint rounds = rounds_for(segment);
        if (rounds != 0 || segment.x >= origin) {
            const ulong start = max(segment.x, origin);
            sort_piece(start, (uint)((rounds == 0 ? segment.y : min(segment.y, next_cut)) - start),
                       rounds % 2 != 0, ARRAYS);
        }
        if (segment.y >= next_cut) {
            outer[1] = segment;
            return rounds;
        }
    }
}
