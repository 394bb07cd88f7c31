// A GPU's half of segment_totals.cl.
#pragma once

/// Gives each work-item a word of `heads`, with a bit for each element of its run that starts a segment.
/// Returns the index of the first offset inside the tile. The whole group calls this, and then a barrier.
static ulong mark_heads(Tile tile, ulong segments, __local uint* heads, __local uint* votes,
                        BOUND_PARAMETERS) {
    heads[item_id()] = 0;
    const ulong first_end = first_offset_above(tile.first, segments, votes, BOUND);
    sync_group();
    for (ulong index = first_end - 1 + item_id(); index < segments; index += GROUP_SIZE) {
        const ulong offset = OFFSET(index);
        if (offset >= tile.first + tile.size) {
            break;
        }
        if (offset >= tile.first) {
            const uint place = (uint)(offset - tile.first);
            atomic_or(heads + place / ITEMS, 1U << place % ITEMS);
        }
    }
    return first_end;
}

static Carry carry_of_run(Run run, uint size, uint heads, BOUND_PARAMETERS) {
    const uint last_head = heads == 0 ? 0 : 31 - clz(heads);
    ELEMENT total = run[last_head];
    for (uint i = last_head + 1; i < size; ++i) {
        total = operation(total, run[i]);
    }
    return carry_of(heads != 0, total);
}

static Carry summarize_tile(Tile tile, ulong segments, __local ELEMENT* staging, __local uint* heads,
                            __local uint* votes, BOUND_PARAMETERS) {
    mark_heads(tile, segments, heads, votes, BOUND);
    const Run run = stage_run(tile, staging, BOUND);
    return carry_of_run(run, run_size(tile), heads[item_id()], BOUND);
}

/// Turns the run into running totals. Those of a reduction leave the initial value out.
static void scan_run(__local ELEMENT* run, uint size, uint heads, Total before, BOUND_PARAMETERS) {
    heads |= !before.exists;
    ELEMENT running = EXCLUSIVE ? operation(INITIAL, total_in(before.value)) : total_in(before.value);
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        if (i < size) {
            const ELEMENT element = run[i];
            const bool is_head = heads >> i & 1;
#if EXCLUSIVE
            running = is_head ? INITIAL : running;
            run[i] = running;
            running = operation(running, element);
#else
            running = is_head ? element : operation(running, element);
            run[i] = running;
#endif
        }
    }
}

/// The whole group calls this. The first tile also has the empty segments before it.
static void write_totals(Tile tile, ulong first_end, ulong segments, __local const ELEMENT* staging,
                         __global ELEMENT* totals, BOUND_PARAMETERS) {
    sync_group();
    for (ulong index = (tile.index == 0 ? 1 : first_end) + item_id(); index <= segments;
         index += GROUP_SIZE) {
        const ulong start = OFFSET(index - 1);
        const ulong end = OFFSET(index);
        if (end - tile.first > tile.size) {
            break;
        }
        totals[index - 1] =
            end == start || end == tile.first ? INITIAL : operation(INITIAL, staging[end - tile.first - 1]);
    }
}

static void sweep_tile(Tile tile, ulong segments, CHAIN_PARAMETERS, __global ELEMENT* output,
                       __local ELEMENT* staging, __local uint* heads, __local uint* votes,
                       __local Carry* cells, BOUND_PARAMETERS) {
    const ulong first_end = mark_heads(tile, segments, heads, votes, BOUND);
    const Run run = stage_run(tile, staging, BOUND);
    const uint own_heads = heads[item_id()];
    offer_runs(carry_of_run(run, run_size(tile), own_heads, BOUND), tile, CHAIN, cells, BOUND);
    const Total before = up_to_item(before_tile(tile, CHAIN, cells, BOUND), cells, BOUND);
    scan_run(staging + run_start(), run_size(tile), own_heads, before, BOUND);
#if REDUCED
    write_totals(tile, first_end, segments, staging, output, BOUND);
#else
    write_tile(staging, tile, output);
#endif
}
