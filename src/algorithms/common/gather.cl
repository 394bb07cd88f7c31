// The total of one value from each group, in the same launch: the group that ends last adds them up, in their
// order. No group waits for another. So this holds on any device.
//
// It takes zeros for the counter, and for a Carry of each group.
#pragma once

#include "between_groups.cl"
#include "group_scan.cl"

/// Returns 0, which is known only once the words are in place.
static uint post_group_total(Carry total, __global uint* zeros) {
    WORDS_FOR_CARRY(words);
    split_carry(total, words);
    uint replaced = 0;
    UNROLLED for (uint word = 0; word < CARRY_WORDS; ++word) {
        replaced |= atomic_xchg(zeros + COUNTER_WORDS + get_group_id(0) * CARRY_WORDS + word, words[word]);
    }
    return replaced;
}

static Carry posted_total(uint group, __global uint* zeros) {
    WORDS_FOR_CARRY(words);
    UNROLLED for (uint word = 0; word < CARRY_WORDS; ++word) {
        words[word] = posted_word(zeros + COUNTER_WORDS + (size_t)group * CARRY_WORDS + word);
    }
    return joined_carry(words);
}

/// The whole group calls this. Its first work-item gives the `total` of the group, and if there is only one
/// group, each gets its own `total` back. The last group gets the total of all, and for the others it does
/// not exist.
static Total gather(Carry total, __global uint* zeros, __local uint* is_last, __local Carry* cells,
                    BOUND_PARAMETERS) {
    const uint groups = get_num_groups(0);
    if (groups == 1) {
        return followed_by(no_total(), total, BOUND);
    }
    if (!ends_last(item_id() == 0 ? post_group_total(total, zeros) : 0, zeros, is_last)) {
        return no_total();
    }

    const uint share = (groups + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint end = min((item_id() + 1) * share, groups);
    Total own = no_total();
    for (uint first = item_id() * share; first < end; first += 5) {
        Carry posts[5]; // in flight at once
        UNROLLED for (uint k = 0; k < 5; ++k) {
            posts[k] = posted_total(min(first + k, end - 1), zeros);
        }
        UNROLLED for (uint k = 0; k < 5; ++k) {
            if (first + k < end) {
                own = followed_by(own, posts[k], BOUND);
            }
        }
    }
    scan_group(own.value, cells, BOUND);
    return followed_by(no_total(), total_of_first((groups + share - 1) / share, cells, BOUND), BOUND);
}
