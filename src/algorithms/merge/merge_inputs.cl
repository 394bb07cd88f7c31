// Merges two inputs, a tile of the output for each group. With FINDS_OWN_PART, a group searches the inputs
// for what makes its tile. Otherwise an earlier launch has done that for all, which takes fewer reads.
#define RUNS_PARAMETERS BOUND_PARAMETERS
#define RUNS BOUND

#include "merge_path.cl"

static Runs whole_inputs(ulong first_size, ulong count) {
    const Runs runs = {0, first_size, 0, count - first_size};
    return runs;
}

/// Whether each input is in order where it is cut, after `merged` keys of which `first` are the first's.
static bool is_in_order_across(Runs inputs, ulong merged, ulong first, BOUND_PARAMETERS) {
    const ulong second = merged - first;
    return (first == 0 || first == inputs.first_size ||
            rank_of(first_keys_at(first - 1)) <= rank_of(first_keys_at(first))) &&
           (second == 0 || second == inputs.second_size ||
            rank_of(second_keys_at(second - 1)) <= rank_of(second_keys_at(second)));
}

#if !FINDS_OWN_PART

/// A work-item for each tile, and one for the end.
GROUP_KERNEL void find_starts(BOUND_FROM_HOST, ulong first_size, ulong count, __global ulong* starts) {
    START_READING();
    if (get_global_id(0) > (count + TILE_SIZE - 1) / TILE_SIZE) {
        return;
    }
    const Runs inputs = whole_inputs(first_size, count);
    const ulong merged = min((ulong)get_global_id(0) * TILE_SIZE, count);
    const ulong first = taken_from_first(inputs, merged, RUNS);
    starts[get_global_id(0)] = first;
    if (!is_in_order_across(inputs, merged, first, BOUND)) {
        REPORT_FAULT(ORDER_FAULT, 0, 0);
    }
}

#elif SERIAL

static ulong2 taken_at_ends(Runs inputs, Tile tile, __local uint* votes, BOUND_PARAMETERS) {
    return (ulong2)(taken_from_first(inputs, tile.first, RUNS),
                    taken_from_first(inputs, tile.first + tile.size, RUNS));
}

#else

#define PROBES 8 // with more, the further reads cost more than the steps that they save

/// taken_from_first() at both ends of a tile. The whole group calls this. In each step, PROBES work-items try
/// a place each for the one end, and as many for the other. Each end has half of the bits of `votes`.
static ulong2 taken_at_ends(Runs inputs, Tile tile, __local uint* votes, BOUND_PARAMETERS) {
    const ulong2 merged = (ulong2)(tile.first, tile.first + tile.size);
    ulong2 least = merged - min(merged, inputs.second_size);
    ulong2 span = min(merged, inputs.first_size) - least;
    const uint end = item_id() / PROBES;
    uint earlier_votes = 0;
    if (item_id() == 0) {
        *votes = 0;
    }
#define OWN(both) (end == 0 ? (both).x : (both).y)
    do {
        const ulong2 step = span / (PROBES + 1) + 1;
        const ulong probe = (item_id() % PROBES + 1) * OWN(step) - 1;
        const bool is_taken =
            end < 2 && probe < OWN(span) && is_among_merged(inputs, OWN(least) + probe, OWN(merged), RUNS);
        sync_group();
        if (is_taken) {
            atomic_add(votes, 1U << 16 * end);
        }
        sync_group();
        const uint cast = *votes - earlier_votes;
        earlier_votes += cast;
        const ulong2 passed = (ulong2)(cast & 0xffff, cast >> 16) * step;
        least += passed;
        span = min(span - passed, step - 1);
    } while ((span.x | span.y) != 0);
    return least;
}

#endif

GROUP_KERNEL void merge_tiles(BOUND_FROM_HOST, ulong first_size, ulong count, __global const ulong* starts,
                              __global KEY* keys, ulong keys_offset, __global VALUE* values,
                              ulong values_offset) {
    __local KEY staged[LOCAL_TILE_SIZE];
    __local ushort order[LOCAL_TILE_SIZE];
    START_READING();
    const Runs inputs = whole_inputs(first_size, count);
    const Tile tile = tile_at(get_group_id(0), count);
#if FINDS_OWN_PART
    __local uint votes;
    const ulong2 taken = taken_at_ends(inputs, tile, &votes, BOUND);
#else
    const ulong2 taken = (ulong2)(starts[tile.index], starts[tile.index + 1]);
#endif
    const Runs part = part_of(inputs, tile.first, tile.size, taken.x, taken.y);
    bool is_in_order =
        merge_part(part, keys + keys_offset + tile.first,
                   values + (HAS_VALUES ? values_offset + tile.first : 0), staged, order, RUNS);
    if (FINDS_OWN_PART && item_id() == 0) {
        is_in_order &= is_in_order_across(inputs, tile.first, taken.x, BOUND);
    }
    REPORT_STRAY_READS();
    if (!is_in_order || part.first_size != taken.y - taken.x) {
        REPORT_FAULT(ORDER_FAULT, 0, 0);
    }
}
