// The total of each segment. A group takes `share` neighbouring tiles, and writes the totals of the segments
// that lie within them. A segment that began before them is open: the last group to end finishes those.
//
// The zeros hold three rows with a place for each group: its carry, the total of its part of an open segment
// that ends there, and the index of that segment's end.
#include "heads.cl"

#include "../common/gather.cl"
#include "../common/prefetch.cl"

/// What a group knows after some of its tiles.
typedef struct {
    Total carry;
    ulong first_end; // the index of the offset that ends the group's first segment
    ulong next_end;  // and of the one that ends the next tile's
    bool is_open;    // the first segment
} Progress;

/// Finishes the segment that the offset at `index` ends. `total` is that of its elements in this group.
static void end_segment(ulong index, bool is_empty, ELEMENT total, const Progress* progress,
                        __local ELEMENT* open_total, __global ELEMENT* totals, BOUND_PARAMETERS) {
    if (progress->is_open && index == progress->first_end) {
        *open_total = total;
    } else {
        totals[index - 1] = is_empty ? INITIAL : operation(INITIAL, total);
    }
}

#if SERIAL

static void total_tile(Tile tile, ulong segments, Progress* progress, __local ELEMENT* open_total,
                       __global ELEMENT* totals, __local ELEMENT* staging, __local uint* heads,
                       __local uint* ended, __local Carry* cells, BOUND_PARAMETERS) {
    const ulong tile_end = tile.first + tile.size;
    for (ulong start = tile.first; progress->next_end <= segments; ++progress->next_end) {
        const ulong offset = max(OFFSET(progress->next_end), start);
        const ulong end = min(offset, tile_end);
        if (start < end) {
            const Carry piece =
                carry_of(OFFSET(progress->next_end - 1) == start, total_between(start, end, BOUND));
            progress->carry = followed_by(progress->carry, piece, BOUND);
        }
        if (offset > tile_end) {
            break;
        }
        end_segment(progress->next_end, start == end, total_in(progress->carry.value), progress, open_total,
                    totals, BOUND);
        start = end;
    }
}

#else

/// The whole group calls this. `ended` counts the group's segments that have ended.
static void total_tile(Tile tile, ulong segments, Progress* progress, __local ELEMENT* open_total,
                       __global ELEMENT* totals, __local ELEMENT* staging, __local uint* heads,
                       __local uint* ended, __local Carry* cells, BOUND_PARAMETERS) {
    mark_heads(tile, progress->next_end, segments, heads, BOUND);
    const Run run = stage_run(tile, staging, BOUND);
    const uint own_heads = heads[item_id()];
    const bool has_an_end =
        own_heads > 1 || item_id() + 1 >= run_count(tile) || heads[item_id() + 1] % 2 != 0;
    scan_group(carry_of_run(run, run_size(tile), own_heads, BOUND), cells, BOUND);
    heads[item_id()] = 0;
    if (has_an_end) {
        scan_run(staging + run_start(), run_size(tile), own_heads, up_to_item(progress->carry, cells, BOUND),
                 BOUND);
    }
    progress->carry = followed_by(progress->carry, total_of_first(run_count(tile), cells, BOUND), BOUND);
    sync_group();

    uint own_ended = 0;
    for (ulong index = progress->next_end + item_id(); index <= segments; index += GROUP_SIZE) {
        const ulong start = OFFSET(index - 1);
        const ulong end = OFFSET(index);
        if (end - tile.first > tile.size) {
            break;
        }
        end_segment(index, start == end, staging[max((uint)(end - tile.first), 1U) - 1], progress, open_total,
                    totals, BOUND);
        own_ended = (uint)(index - progress->first_end) + 1;
    }
    if (own_ended != 0) {
        atomic_max(ended, own_ended);
    }
    sync_group();
    progress->next_end = progress->first_end + *ended;
}

#endif

static __global uint* open_end_post(uint group, __global uint* zeros) {
    return zeros + COUNTER_WORDS + 2 * get_num_groups(0) * CARRY_WORDS + 2 * group;
}

/// The last group calls this after gather(), which has left the totals of its work-items' shares in `cells`.
static void finish_open_segments(__global uint* zeros, __local const Carry* cells, __global ELEMENT* totals,
                                 BOUND_PARAMETERS) {
    const uint groups = get_num_groups(0);
    const uint share = (groups + GROUP_SIZE - 1) / GROUP_SIZE;
    Total before = up_to_item(no_total(), cells, BOUND);
    for (uint group = item_id() * share; group < min((item_id() + 1) * share, groups); ++group) {
        const ulong end = (ulong)posted_word(open_end_post(group, zeros) + 1) << 32 |
                          posted_word(open_end_post(group, zeros));
        const Carry part = posted_total(groups + group, zeros);
        const Carry whole = posted_total(group, zeros);
        if (end != 0) {
            totals[end - 1] = operation(INITIAL, total_in(followed_by(before, part, BOUND).value));
        }
        before = followed_by(before, whole, BOUND);
    }
}

GROUP_KERNEL void reduce_segments(BOUND_FROM_HOST, ulong count, ulong segments, uint share, ZEROS,
                                  __global ELEMENT* totals, ulong totals_offset) {
    STAGING(staging);
    __local uint heads[GROUP_SIZE];
    __local Carry cells[GROUP_SIZE];
    __local ELEMENT open_total;
    __local uint votes;
    __local uint ended;
    __local uint is_last;
    START_READING();
    CLEAR_NEXT_ZEROS();
    totals += totals_offset;
    const uint first_tile = get_group_id(0) * share;
#define PREFETCH_OWN(input) prefetch_tile(input, sizeof *(input), first_tile)
    FOR_STREAMED_ARRAYS(PREFETCH_OWN); // while the offsets are searched
    heads[item_id()] = 0;
    if (item_id() == 0) {
        ended = 0;
    }
    check_offsets(segments, count, BOUND);

    // The first group also has the empty segments before it.
    const ulong first = (ulong)first_tile * TILE_SIZE;
    const ulong first_end = first_offset_above(first, segments, &votes, BOUND);
    Progress progress;
    progress.carry = no_total();
    progress.first_end = progress.next_end = first == 0 ? 1 : first_end;
    progress.is_open = OFFSET(progress.first_end - 1) < first;
    sync_group();
    const uint end_tile = end_of_share(share, count);
    for (uint index = first_tile; index < end_tile; ++index) {
#if !SERIAL
        // A tile in which no segment ends needs only its total.
        const ulong start = OFFSET(min(progress.next_end, segments) - 1);
        const ulong end = min(OFFSET(min(progress.next_end, segments)), (ulong)end_tile * TILE_SIZE);
        for (; (index + 1UL) * TILE_SIZE < min(end, count); ++index) {
            const Tile tile = {(ulong)index * TILE_SIZE, TILE_SIZE, index};
            const Run run = stage_run(tile, staging, BOUND);
            scan_group(carry_of_run(run, ITEMS, item_id() == 0 && start == tile.first, BOUND), cells, BOUND);
            progress.carry = followed_by(progress.carry, total_of_first(GROUP_SIZE, cells, BOUND), BOUND);
        }
#endif
        total_tile(tile_at(index, count), segments, &progress, &open_total, totals, staging, heads, &ended,
                   cells, BOUND);
    }
    REPORT_STRAY_READS();

    Carry carry = progress.carry.value;
    if (item_id() == 0 && progress.is_open && progress.next_end > progress.first_end) {
        // What these return is 0, and is known only once they have taken effect.
        __global uint* end_post = open_end_post(get_group_id(0), zeros);
        carry.x += post_group_total(carry_of(0, open_total), zeros + get_num_groups(0) * CARRY_WORDS) |
                   atomic_xchg(end_post, (uint)progress.first_end) |
                   atomic_xchg(end_post + 1, (uint)(progress.first_end >> 32));
    }
    if (gather(carry, zeros, &is_last, cells, BOUND).exists && get_num_groups(0) > 1) {
        finish_open_segments(zeros, cells, totals, BOUND);
    }
}
