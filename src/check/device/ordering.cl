// Which pairs of accesses make a race, whatever their address space. layout.h has the fields of a cell.
#if TWIN_RACES
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#define TWIN_ONES(bits) ((1UL << (bits)) - 1)
#define TWIN_FIELD(word, name) (uint)((word) >> twin_##name##_shift & TWIN_ONES(twin_##name##_bits))
#define TWIN_PLACED(name, value) ((ulong)(value) << twin_##name##_shift)
#define TWIN_WITH(word, name, value)                                                                         \
    (((word) & ~TWIN_PLACED(name, TWIN_ONES(twin_##name##_bits))) | TWIN_PLACED(name, value))

// `who` describes the work-item that makes an access, in these fields and flags.
enum {
    twin_lane_shift = 0,
    twin_last_lane_shift = 13, // of its group
    twin_last_lane_bits = twin_lane_bits,
    twin_fenced_shift = 32, // its fenced_interval
    twin_fenced_bits = twin_site_shift - twin_worker_bits
};
enum {
    twin_trusts_items = 1 << 26,
    twin_trusts_groups = 1 << 27,
    twin_knows_value = 1 << 28,
    twin_was_written = 1 << 29,
    twin_acts_for_group = 1 << 30
};
#define TWIN_IS_SIGNAL (1UL << 31)

// How the access in a cell stands to this one. Nothing orders the last three.
enum { twin_unrelated, twin_earlier, twin_own, twin_unfenced, twin_other_item, twin_other_group };

TWIN_INLINE ulong twin_who(__private TwinItem* item) {
    return TWIN_PLACED(lane, item->lane) | TWIN_PLACED(last_lane, item->lanes - 1) |
           TWIN_PLACED(fenced, min(item->fenced_interval, (uint)twin_last_global_interval)) |
           (item->synced_items ? twin_trusts_items : 0) | (item->synced_groups ? twin_trusts_groups : 0) |
           (item->copies_for_group ? twin_acts_for_group : 0);
}

TWIN_INLINE ulong twin_witness(ulong cell, uint flags) {
    return (cell & TWIN_ONES(twin_generation_shift)) | TWIN_PLACED(generation, flags);
}

TWIN_INLINE uint twin_fault_of(ulong witness) {
    return (witness >> twin_generation_shift & twin_witness_unfenced) ? twin_unfenced_race : twin_race;
}

TWIN_INLINE bool twin_is_unordered(uint relation, ulong who) {
    return relation >= twin_unfenced &&
           !(who & (relation == twin_other_group ? twin_trusts_groups : twin_trusts_items));
}

TWIN_INLINE bool twin_is_atomic(ulong write) {
    return TWIN_FIELD(write, kind) >= twin_counts;
}

TWIN_INLINE bool twin_disturbs_readers(ulong write) {
    return TWIN_FIELD(write, kind) == twin_stores || TWIN_FIELD(write, kind) == twin_counts;
}

// Atomics agree with each other, and stores do if their values are equal or unknown. An exchange also agrees
// with the store that released its lock.
TWIN_INLINE bool twin_writes_agree(ulong writer, ulong write, ulong who) {
    if (twin_is_atomic(writer) != twin_is_atomic(write)) {
        return (who & TWIN_IS_SIGNAL) && TWIN_FIELD(writer, history) == twin_released;
    }
    const uint first = TWIN_FIELD(writer, hash);
    const uint second = TWIN_FIELD(write, hash);
    return first == second || first == 0 || second == 0;
}

// Whether an access that is unordered with the cell's own races with one that the cell has replaced.
TWIN_INLINE bool twin_hides_race(ulong writer, uint relation) {
    const uint history = TWIN_FIELD(writer, history);
    return history == twin_varied || (history == twin_varied_earlier && relation == twin_other_group);
}

// Whether an access that comes after the cell's own is unordered with another write like it.
TWIN_INLINE bool twin_has_company(ulong writer, uint relation, ulong who) {
    const uint history = TWIN_FIELD(writer, history);
    if (history == twin_shared_across) {
        return relation != twin_unrelated && !(who & twin_trusts_groups);
    }
    return (history == twin_shared || history == twin_group_copied) && relation == twin_own &&
           !(who & twin_trusts_items);
}

TWIN_INLINE bool twin_write_races_writer(ulong writer, bool agrees, uint relation, ulong who) {
    return twin_is_unordered(relation, who) ? !agrees || twin_hides_race(writer, relation)
                                            : !agrees && twin_has_company(writer, relation, who);
}

TWIN_INLINE bool twin_read_races_writer(ulong writer, uint relation, ulong who) {
    if (twin_is_unordered(relation, who)) {
        return twin_disturbs_readers(writer) || twin_hides_race(writer, relation);
    }
    return twin_disturbs_readers(writer) && twin_has_company(writer, relation, who);
}

// The cell names one reader, and its payload tells of others.
TWIN_INLINE bool twin_write_races_reader(ulong reader, uint relation, ulong who) {
    return twin_is_unordered(relation, who) ||
           (relation != twin_unrelated && TWIN_FIELD(reader, across) && !(who & twin_trusts_groups)) ||
           (relation == twin_own && TWIN_FIELD(reader, partner) != 0 && !(who & twin_trusts_items));
}

// What a cell holds after a write that does not race with it.
TWIN_INLINE ulong twin_next_writer(ulong writer, ulong write, bool agrees, uint relation, ulong who) {
    const uint history = TWIN_FIELD(writer, history);
    if (TWIN_FIELD(write, history) != twin_alone_there || relation == twin_unrelated) {
        return write;
    }
    if (relation == twin_own) {
        // Of two writes, a plain store is the better one to name.
        const ulong varied =
            TWIN_FIELD(writer, kind) == twin_stores || twin_is_atomic(write) ? writer : write;
        const ulong repeated = twin_disturbs_readers(writer) ? writer : TWIN_WITH(write, history, history);
        return agrees ? repeated : TWIN_WITH(varied, history, twin_varied);
    }
    const bool is_across = relation == twin_other_group || history == twin_shared_across;
    if (relation == twin_earlier || relation == twin_unfenced) {
        const bool has_varied = !agrees || history == twin_varied || history == twin_varied_earlier;
        return TWIN_WITH(write, history,
                         has_varied ? twin_varied_earlier
                                    : (is_across ? twin_shared_across : twin_alone_there));
    }
    if (!twin_is_unordered(relation, who)) {
        return write;
    }
    const uint company = is_across ? twin_shared_across : twin_shared;
    return history == company || history == twin_varied_earlier ? writer : TWIN_WITH(write, history, company);
}

// An atomic that replaces a plain store of its group keeps the site of that, with which other groups race.
TWIN_INLINE ulong twin_with_store_site(ulong next, ulong writer) {
    if (!twin_is_atomic(next) || TWIN_FIELD(next, history) != twin_varied_earlier) {
        return next;
    }
    const uint site = twin_is_atomic(writer) ? TWIN_FIELD(writer, store_site) : TWIN_FIELD(writer, site) + 1;
    return TWIN_WITH(next, store_site, site <= TWIN_ONES(twin_store_site_bits) ? site : 0);
}
#endif
