// A GPU's half of sort_segments.cl: a merge sort of the tile in local memory, in which no key leaves its
// piece. Of two neighbouring runs, only the piece that lies in both has to be merged.
#pragma once

typedef struct {
    Segment last;                       // of the last key before the next cut
    uint starts[(TILE_SIZE + 31) / 32]; // a bit for each place that starts a piece
    uint used_words[2];                 // a bit for each of those words that has any
    uint votes;
} Boundaries;

static void mark_start(uint place, __local Boundaries* boundaries) {
    if (atomic_or(boundaries->starts + place / 32, 1U << place % 32) == 0) {
        atomic_or(boundaries->used_words + place / 1024, 1U << place / 32 % 32);
    }
}

static uint lowest_bit(ulong bits) {
    return (uint)(63 - clz(bits & -bits));
}

/// The first place of the piece that has `place`, and the one after its last. That is at most `end`.
static uint2 piece_around(uint place, uint end, __local const Boundaries* boundaries) {
    const ulong used = (ulong)boundaries->used_words[1] << 32 | boundaries->used_words[0];
    const uint up_to_place = ~0U >> (31 - place % 32);
    uint word = place / 32;
    uint earlier = boundaries->starts[word] & up_to_place;
    uint later = boundaries->starts[word] & ~up_to_place;
    uint later_word = word;
    if (later == 0 && used >> word >> 1 != 0) {
        later_word += 1 + lowest_bit(used >> word >> 1);
        later = boundaries->starts[later_word];
    }
    if (earlier == 0) {
        word = (uint)(63 - clz(used & ((1UL << word) - 1)));
        earlier = boundaries->starts[word];
    }
    return (uint2)(32 * word + 31 - clz(earlier), later == 0 ? end : 32 * later_word + lowest_bit(later));
}

/// Marks the pieces from `origin` on, and returns the segment of the key there. The whole group calls this.
static Segment find_pieces(ulong origin, ulong next_cut, ulong segments, __local Boundaries* boundaries,
                           BOUND_PARAMETERS) {
    for (uint word = item_id(); word < (TILE_SIZE + 31) / 32; word += GROUP_SIZE) {
        boundaries->starts[word] = word == 0;
    }
    if (item_id() == 0) {
        boundaries->used_words[0] = 1;
        boundaries->used_words[1] = 0;
    }
    const ulong first_end = first_offset_above(origin, segments, &boundaries->votes, BOUND);
    sync_group();
    for (ulong index = first_end + item_id(); index <= segments; index += GROUP_SIZE) {
        const Segment segment = (Segment)(OFFSET(index - 1), OFFSET(index));
        if (segment.x >= next_cut) {
            break;
        }
        if (segment.y >= next_cut) {
            boundaries->last = segment;
        } else {
            mark_start((uint)(segment.y - origin), boundaries);
        }
    }
    const Segment first = (Segment)(OFFSET(first_end - 1), OFFSET(first_end));
    sync_group();
    return first;
}

/// Sorts the caller's run by exchanging neighbours, but none across the start of a piece or from `end` on.
static void sort_own_run(uint end, __local const Boundaries* boundaries, KEY* run, uint* run_origins) {
    bool follows_in_piece[ITEMS];
    UNROLLED for (uint i = 1; i < ITEMS; ++i) {
        const uint place = run_start() + i;
        follows_in_piece[i] = place < end && (boundaries->starts[place / 32] >> place % 32 & 1) == 0;
    }
    UNROLLED for (uint turn = 0; turn < ITEMS; ++turn) {
        UNROLLED for (uint i = 1; i < ITEMS; ++i) {
            if ((i + turn) % 2 == 1) {
                const bool swaps = follows_in_piece[i] && run[i] < run[i - 1];
                const KEY rank = run[i];
                const uint origin = run_origins[i];
                run[i] = swaps ? run[i - 1] : rank;
                run_origins[i] = swaps ? run_origins[i - 1] : origin;
                run[i - 1] = swaps ? rank : run[i - 1];
                run_origins[i - 1] = swaps ? origin : run_origins[i - 1];
            }
        }
    }
}

/// Merges the places from `start` up to `middle` with those from there up to `end`, and keeps what then falls
/// in the caller's run. Returns whether anything does.
static bool merge_own_run(uint start, uint middle, uint end, __local const KEY* ranks,
                          __local const ushort* origins, KEY* run, uint* run_origins) {
    const uint own_start = max(run_start(), start);
    if (start == middle || own_start >= min(run_start() + ITEMS, end)) {
        return false;
    }
    uint first = own_start - min(own_start - start, end - middle);
    for (uint most = min(own_start, middle); first < most;) {
        const uint probe = (first + most) / 2;
        const bool is_taken = ranks[probe] <= ranks[middle + own_start - probe - 1];
        first = is_taken ? probe + 1 : first;
        most = is_taken ? most : probe;
    }
    uint second = middle + own_start - first;
    KEY first_rank = ranks[first];
    KEY second_rank = ranks[min(second, end - 1)];
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        if (run_start() + i >= start && run_start() + i < end) {
            const bool takes_first = second >= end || (first < middle && first_rank <= second_rank);
            const uint taken = takes_first ? first++ : second++;
            const KEY next_rank = ranks[min(taken + 1, end - 1)];
            run[i] = takes_first ? first_rank : second_rank;
            run_origins[i] = origins[taken];
            first_rank = takes_first ? next_rank : first_rank;
            second_rank = takes_first ? second_rank : next_rank;
        }
    }
    return true;
}

/// Sorts the `ranks` below `end`, and sets `origins` to where each was. The whole group calls this.
static void sort_ranks(uint end, __local const Boundaries* boundaries, __local KEY* ranks,
                       __local ushort* origins) {
    KEY run[ITEMS];
    uint run_origins[ITEMS];
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        run[i] = ranks[run_start() + i];
        run_origins[i] = run_start() + i;
    }
    sort_own_run(end, boundaries, run, run_origins);
    bool has_changed = true;
    for (uint runs = 1; runs < 2 * GROUP_SIZE; runs *= 2) {
        if (has_changed) {
            UNROLLED for (uint i = 0; i < ITEMS; ++i) {
                ranks[run_start() + i] = run[i];
                origins[run_start() + i] = (ushort)run_origins[i];
            }
        }
        sync_group();
        const uint middle = ((item_id() & ~(runs - 1)) | runs) * ITEMS;
        has_changed = false;
        if (middle < end) {
            const uint2 piece = piece_around(middle, end, boundaries);
            has_changed =
                merge_own_run(max(piece.x, middle - runs * ITEMS), middle,
                              min(piece.y, middle + runs * ITEMS), ranks, origins, run, run_origins);
        }
        sync_group();
    }
}

/// Returns the rounds that its segments still need.
static uint sort_tile(ulong count, ulong segments, ARRAY_PARAMETERS, __global Segment* outer,
                      __local KEY* ranks, __local ushort* origins, __local Boundaries* boundaries,
                      BOUND_PARAMETERS) {
    const ulong origin = (ulong)get_group_id(0) * STRIDE;
    const ulong next_cut = min(origin + STRIDE, count);
    const Segment first = find_pieces(origin, next_cut, segments, boundaries, BOUND);
    const Segment last = boundaries->last;
    const uint begin = first.x < origin && rounds_for(first) == 0 ? (uint)(first.y - origin) : 0;
    const uint end = (uint)((rounds_for(last) == 0 ? last.y : next_cut) - origin);

    KEY held_keys[ITEMS];
    VALUE held_values[ITEMS];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const uint place = k * GROUP_SIZE + item_id();
        held_keys[k] = place >= begin && place < end ? own_keys[origin + place] : 0;
    }
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        ranks[k * GROUP_SIZE + item_id()] = rank_of(held_keys[k]);
    }
    sync_group();
    sort_ranks(end, boundaries, ranks, origins);

    // A float's rank does not have all of its bits.
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const uint place = k * GROUP_SIZE + item_id();
        const bool exists = place >= begin && place < end;
        held_keys[k] = KEY_FLOAT_SIZE && exists ? own_keys[origin + origins[place]] : key_of(ranks[place]);
        held_values[k] = HAS_VALUES && exists ? own_values[origin + origins[place]] : 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    const uint spare_before = rounds_for(first) % 2 != 0 ? (uint)(min(first.y, next_cut) - origin) : 0;
    const uint spare_from = rounds_for(last) % 2 != 0 ? (uint)(max(last.x, origin) - origin) : TILE_SIZE;
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const uint place = k * GROUP_SIZE + item_id();
        const bool goes_to_spare = place < spare_before || place >= spare_from;
        if (place >= begin && place < end) {
            (goes_to_spare ? spare_keys : own_keys)[origin + place] = held_keys[k];
            IF_VALUES((goes_to_spare ? spare_values : own_values)[origin + place] = held_values[k]);
        }
    }
    if (item_id() == 0) {
        outer[0] = first;
        outer[1] = last;
    }
    return rounds_for(last);
}
