// NVIDIA's instructions for a warp: 32 work-items, its lanes, that all have to make the same call. Each use
// has a portable twin.
#pragma once

#if PTX

static uint read_lane(uint value, uint lane) {
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(result) : "r"(value), "r"(lane));
    return result;
}

/// The value of the lane `distance` below, or the caller's own where there is none.
static uint read_lower_lane(uint value, uint distance) {
    uint result;
    __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, -1;" : "=r"(result) : "r"(value), "r"(distance));
    return result;
}

/// A bit for each lane whose `flag` is zero if the caller's is, and is not zero if the caller's is not.
static uint lanes_that_agree(uint flag) {
    uint lanes;
    __asm__ volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                     "vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                     : "=r"(lanes)
                     : "r"(flag));
    return lanes;
}

#endif

/// After a rare branch with a loop in it, NVIDIA would let a warp's lanes drift apart for good, and their
/// loads with them.
static void rejoin_warp(void) {
#if PTX
    __asm__ volatile("bar.warp.sync 0xffffffff;");
#endif
}
