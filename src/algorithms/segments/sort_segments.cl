// Sorts each segment. The array is cut every STRIDE keys, and `sort_pieces` sorts what lies between the cuts
// and the offsets. A segment of several pieces is then merged, in as many rounds as it needs. Each round
// moves it between the caller's arrays and the spare ones, so its pieces start in the spare ones if that
// number is odd. A segment that ends soon after its first cut is not cut, so short ones need no round at all.
//
// The first of the `zeros` is set if the offsets are wrong, and the second holds the most rounds.
#define STRIDE (TILE_SIZE - TILE_SIZE / 8)

#define RUNS_PARAMETERS __global const KEY *keys, __global const VALUE *values
#define RUNS keys, values
#define first_keys_at(index) keys[index]
#define second_keys_at(index) keys[index]
#define first_values_at(index) values[index]
#define second_values_at(index) values[index]

#include "../common/zeros.cl"
#include "../merge/merge_path.cl"
#include "offsets.cl"

/// The index of its first key, and the one after its last.
typedef ulong2 Segment;

static uint rounds_for(Segment segment) {
    const ulong first_cut = segment.x / STRIDE;
    return segment.y <= first_cut * STRIDE + TILE_SIZE
               ? 0
               : (uint)(64 - clz((segment.y - 1) / STRIDE - first_cut));
}

/// The two places of the keys, and of the values.
#define ARRAY_PARAMETERS                                                                                     \
    __global KEY *own_keys, __global KEY *spare_keys, __global VALUE *own_values, __global VALUE *spare_values
#define ARRAYS own_keys, spare_keys, own_values, spare_values

// Each defines sort_tile(). It stores the segments of the tile's first and last key in `outer`.
#if SERIAL
#include "pieces_serial.cl"
#else
#include "pieces_group.cl"
#endif

GROUP_KERNEL void check_first(BOUND_FROM_HOST, ulong count, ulong segments, ZEROS) {
    START_READING();
    CLEAR_NEXT_ZEROS();
    if (!check_offsets(segments, count, BOUND)) {
        atomic_or(zeros, 1);
    }
    REPORT_STRAY_READS();
}

GROUP_KERNEL void sort_pieces(BOUND_FROM_HOST, ulong count, ulong segments, __global uint* zeros,
                              __global KEY* own_keys, ulong keys_offset, __global KEY* spare_keys,
                              __global VALUE* own_values, ulong values_offset, __global VALUE* spare_values,
                              __global ulong* outer) {
    __local KEY ranks[LOCAL_TILE_SIZE];
    __local ushort origins[LOCAL_TILE_SIZE];
    __local Boundaries boundaries;
    START_READING();
    if (zeros[0] != 0) {
        return;
    }
    own_keys += keys_offset;
    own_values += values_offset;
    const uint rounds = sort_tile(count, segments, ARRAYS, (__global Segment*)outer + 2 * get_group_id(0),
                                  ranks, origins, &boundaries, BOUND);
    if (rounds != 0 && item_id() == 0) {
        atomic_max(zeros + 1, rounds);
    }
}

/// The whole group calls this, to fill the segment's piece that has the keys from `origin` on.
static void merge_piece(Segment segment, ulong origin, uint turn, ARRAY_PARAMETERS, __local ulong* taken,
                        __local KEY* staged, __local ushort* order) {
    const bool is_in_spare = (rounds_for(segment) - turn) % 2 != 0;
    __global const KEY* keys = is_in_spare ? spare_keys : own_keys;
    __global const VALUE* values = is_in_spare ? spare_values : own_values;

    const ulong run_length = (ulong)STRIDE << turn;
    const ulong first_cut = segment.x / STRIDE;
    const ulong pair = (first_cut + ((origin / STRIDE - first_cut) >> turn >> 1 << turn << 1)) * STRIDE;
    Runs runs;
    runs.first = max(pair, segment.x);
    runs.second = min(pair + run_length, segment.y);
    runs.first_size = runs.second - runs.first;
    runs.second_size = min(pair + 2 * run_length, segment.y) - runs.second;

    const ulong start = max(origin, segment.x);
    const uint size = (uint)(min(origin + STRIDE, segment.y) - start);
    if (item_id() < 2) {
        taken[item_id()] = taken_from_first(runs, start - runs.first + item_id() * size, RUNS);
    }
#if SERIAL
    taken[1] = taken_from_first(runs, start - runs.first + size, RUNS);
#endif
    sync_group();
    merge_part(part_of(runs, start - runs.first, size, taken[0], taken[1]),
               (is_in_spare ? own_keys : spare_keys) + start,
               (is_in_spare ? own_values : spare_values) + (HAS_VALUES ? start : 0), staged, order, RUNS);
}

/// The group's first piece from `piece` on that this round merges. A tile has two, of which the second may be
/// the first again. This is a loop of its own because PoCL 3 miscompiles a barrier under a condition in a
/// loop.
static ulong next_piece(ulong piece, ulong pieces, uint turn, __global const Segment* segments) {
    while (piece < pieces && (turn >= rounds_for(segments[piece]) ||
                              (piece % 2 == 1 && segments[piece].x <= piece / 2 * STRIDE))) {
        piece += get_num_groups(0);
    }
    return piece;
}

/// The groups share the pieces. Their number is odd, since a long segment has only the even pieces.
GROUP_KERNEL void merge_pieces(BOUND_FROM_HOST, ulong tiles, uint turn, __global KEY* own_keys,
                               ulong keys_offset, __global KEY* spare_keys, __global VALUE* own_values,
                               ulong values_offset, __global VALUE* spare_values,
                               __global const ulong* outer) {
    __local KEY staged[LOCAL_TILE_SIZE];
    __local ushort order[LOCAL_TILE_SIZE];
    __local ulong taken[2];
    own_keys += keys_offset;
    own_values += values_offset;
    __global const Segment* segments = (__global const Segment*)outer;
    const ulong pieces = 2 * tiles;
    for (ulong piece = next_piece(get_group_id(0), pieces, turn, segments); piece < pieces;
         piece = next_piece(piece + get_num_groups(0), pieces, turn, segments)) {
        merge_piece(segments[piece], piece / 2 * STRIDE, turn, ARRAYS, taken, staged, order);
    }
}
