// Which pairs of accesses make a race, whatever their address space.
#if TWIN_RACES
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

// How an earlier access stands to this one. The last two happen at the same time as it.
enum { twin_unrelated, twin_earlier, twin_own, twin_other_item, twin_other_group };

// `who` holds the work-item's lane, its group's last lane, and these.
enum {
    twin_trusts_items = 1 << 26,
    twin_trusts_groups = 1 << 27,
    twin_knows_value = 1 << 28,
    twin_was_written = 1 << 29
};

TWIN_INLINE uint twin_who(__private TwinItem* item) {
    return item->lane | (item->lanes - 1) << twin_lane_bits | (item->synced_items ? twin_trusts_items : 0) |
           (item->synced_groups ? twin_trusts_groups : 0);
}

TWIN_INLINE uint twin_lane_of(uint who) {
    return who & ((1 << twin_lane_bits) - 1);
}

TWIN_INLINE uint twin_last_lane_of(uint who) {
    return twin_lane_of(who >> twin_lane_bits);
}

TWIN_INLINE uint twin_payload(ulong cell) {
    return (cell >> twin_payload_shift) & ((1 << (twin_generation_shift - twin_payload_shift)) - 1);
}

// A cell as a record holds it: in place of the generation, 2 for a write and 3 for a read.
TWIN_INLINE ulong twin_witness(ulong cell, bool is_read) {
    return (cell & ((1UL << twin_generation_shift) - 1)) | (ulong)(2 + is_read) << twin_generation_shift;
}

TWIN_INLINE bool twin_is_unordered(uint relation, uint who) {
    return (relation == twin_other_item && !(who & twin_trusts_items)) ||
           (relation == twin_other_group && !(who & twin_trusts_groups));
}

TWIN_INLINE bool twin_is_atomic(uint payload) {
    return (payload & twin_kind_mask) >= twin_counts;
}

// Atomics agree with each other, and stores do if their values are equal or unknown.
TWIN_INLINE bool twin_writes_agree(uint first, uint second) {
    if (twin_is_atomic(first) || twin_is_atomic(second)) {
        return twin_is_atomic(first) && twin_is_atomic(second);
    }
    return first >> 2 == second >> 2 || first >> 2 == 0 || second >> 2 == 0;
}

// The cell names one reader, and its payload tells of others.
TWIN_INLINE bool twin_reader_races(ulong reader, uint relation, uint who) {
    const uint payload = relation == twin_unrelated ? 0 : twin_payload(reader);
    return twin_is_unordered(relation, who) ||
           ((payload & twin_across_groups) && !(who & twin_trusts_groups)) ||
           ((payload & twin_unknown_partner) && relation == twin_own && !(who & twin_trusts_items));
}
#endif
