// The offsets of segments: offsets_at(0) to offsets_at(segments). Whatever they are, nothing here or in its
// users reaches outside an array.
#pragma once

#include "../common/tile.cl"

/// A negative one becomes too large.
#define OFFSET(index) ((ulong)offsets_at(index))

/// The groups of a launch share the offsets. Returns whether those that the caller saw were right.
static bool check_offsets(ulong segments, ulong count, BOUND_PARAMETERS) {
    const ulong share = (segments + get_num_groups(0) - 1) / get_num_groups(0);
    const ulong end = min((get_group_id(0) + 1) * share, segments);
    ulong falling = 0;
#pragma unroll 4
    for (ulong segment = get_group_id(0) * share + item_id(); segment < end; segment += GROUP_SIZE) {
        falling = (long)OFFSET(segment) > (long)OFFSET(segment + 1) ? segment + 1 : falling;
    }
    if (get_global_id(0) == 0 && OFFSET(0) != 0) {
        REPORT_FAULT(START_FAULT, OFFSET(0), 0);
    } else if (get_global_id(0) == 0 && OFFSET(segments) != count) {
        REPORT_FAULT(END_FAULT, OFFSET(segments), count);
    } else if (falling != 0) {
        REPORT_FAULT(FALL_FAULT, OFFSET(falling), falling);
    } else {
        return true;
    }
    return false;
}

/// The index of the first offset above `position`, which ends the segment that has that element. The whole
/// group calls this; each step tries an offset for every work-item.
static ulong first_offset_above(ulong position, ulong segments, __local uint* votes, BOUND_PARAMETERS) {
    if (item_id() == 0) {
        *votes = 0;
    }
    uint earlier_votes = 0;
    ulong lowest = 1;
    for (ulong span = segments - 1; span > 0;) {
        const ulong step = span / (GROUP_SIZE + 1) + 1;
        const ulong probe = (item_id() + 1) * step - 1;
        const bool is_not_above = probe < span && OFFSET(lowest + probe) <= position;
#if SERIAL
        const uint passed = is_not_above;
#else
        sync_group();
        if (is_not_above) {
            atomic_inc(votes);
        }
        sync_group();
        const uint passed = *votes - earlier_votes;
        earlier_votes += passed;
#endif
        lowest += passed * step;
        span = min(span - passed * step, step - 1);
    }
    return lowest;
}
