// A GPU's half of sort_segments.cl. As in sort/merge.cl, each key finds its own place, but within its piece.
#pragma once

// The length of the first runs, in which a key is compared with every other.
#define FIRST_RUN 16

typedef struct {
    Segment last;                       // of the last key before the next cut
    uint starts[(TILE_SIZE + 31) / 32]; // a bit for each place that starts a piece
    uint used_words[2];                 // a bit for each of those words that has any
    uint longest;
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
        boundaries->longest = 0;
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
        atomic_max(&boundaries->longest, (uint)(min(segment.y, origin + TILE_SIZE) - max(segment.x, origin)));
    }
    const Segment first = (Segment)(OFFSET(first_end - 1), OFFSET(first_end));
    sync_group();
    return first;
}

static uint place_in_first_run(KEY rank, uint place, uint2 piece, __local const KEY* ranks) {
    const uint start = place - (place - piece.x) % FIRST_RUN;
    uint sorted = start;
    for (uint other = start; other < min(start + FIRST_RUN, piece.y); ++other) {
        sorted += comes_before(ranks[other], rank, other < place);
    }
    return sorted;
}

/// Moves the `places` of the caller's keys from sorted runs of `run_size` to runs of twice that.
static void merge_places(const KEY* held_keys, const uint2* pieces, uint run_size, __local const KEY* ranks,
                         uint* places) {
    uint searched[ITEMS];
    uint ends[ITEMS];
    bool is_later[ITEMS];
    bool has_work = false;
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const uint in_piece = places[k] - pieces[k].x;
        is_later[k] = in_piece & run_size;
        searched[k] = min(pieces[k].x + ((in_piece ^ run_size) & ~(run_size - 1)), pieces[k].y);
        ends[k] = min(searched[k] + run_size, pieces[k].y);
        places[k] -= (is_later[k] ? run_size : 0) + searched[k];
        has_work |= searched[k] < ends[k];
    }
    for (uint step = has_work ? run_size : 0; step > 0; step /= 2) {
        UNROLLED for (uint k = 0; k < ITEMS; ++k) {
            // A step that would pass the run's end goes to its end.
            const uint next = min(searched[k] + step, ends[k]);
            searched[k] =
                comes_before(ranks[next - 1], rank_of(held_keys[k]), is_later[k]) ? next : searched[k];
        }
    }
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        places[k] += searched[k];
    }
}

/// Returns the rounds that its segments still need.
static uint sort_tile(ulong count, ulong segments, ARRAY_PARAMETERS, __global Segment* outer,
                      __local KEY* ranks, __local Boundaries* boundaries, BOUND_PARAMETERS) {
    const ulong origin = (ulong)get_group_id(0) * STRIDE;
    const ulong next_cut = min(origin + STRIDE, count);
    const Segment first = find_pieces(origin, next_cut, segments, boundaries, BOUND);
    const Segment last = boundaries->last;
    const uint begin = first.x < origin && rounds_for(first) == 0 ? (uint)(first.y - origin) : 0;
    const uint end = (uint)((rounds_for(last) == 0 ? last.y : next_cut) - origin);

    // A place with no key is a piece of its own.
    KEY held_keys[ITEMS];
    VALUE held_values[ITEMS];
    uint2 pieces[ITEMS];
    uint places[ITEMS];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const uint place = k * GROUP_SIZE + item_id();
        const bool exists = place >= begin && place < end;
        held_keys[k] = exists ? own_keys[origin + place] : 0;
        held_values[k] = HAS_VALUES && exists ? own_values[origin + place] : 0;
        pieces[k] = exists ? piece_around(place, end, boundaries) : (uint2)(place, place + 1);
    }
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        ranks[k * GROUP_SIZE + item_id()] = rank_of(held_keys[k]);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        places[k] = place_in_first_run(rank_of(held_keys[k]), k * GROUP_SIZE + item_id(), pieces[k], ranks);
    }
    for (uint run_size = FIRST_RUN; run_size < boundaries->longest; run_size *= 2) {
        sync_group();
        UNROLLED for (uint k = 0; k < ITEMS; ++k) {
            ranks[places[k]] = rank_of(held_keys[k]);
        }
        sync_group();
        merge_places(held_keys, pieces, run_size, ranks, places);
    }

    const uint spare_before = rounds_for(first) % 2 != 0 ? (uint)(min(first.y, next_cut) - origin) : 0;
    const uint spare_from = rounds_for(last) % 2 != 0 ? (uint)(max(last.x, origin) - origin) : TILE_SIZE;
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
        const bool goes_to_spare = places[k] < spare_before || places[k] >= spare_from;
        if (places[k] >= begin && places[k] < end) {
            (goes_to_spare ? spare_keys : own_keys)[origin + places[k]] = held_keys[k];
            IF_VALUES((goes_to_spare ? spare_values : own_values)[origin + places[k]] = held_values[k]);
        }
    }
    if (item_id() == 0) {
        outer[0] = first;
        outer[1] = last;
    }
    return rounds_for(last);
}
