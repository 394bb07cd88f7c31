// Marks and race cells. This text appears twice, with TWIN_SPACE and TWIN_IN for global and local memory,
// and TWIN_SHADOW for the space that holds the shadow.

TWIN_OUTLINE uint TWIN_IN(twin_common_mark)(const volatile TWIN_SHADOW uchar* marks, uint size) {
    uint mark = twin_written;
    for (uint byte = 0; byte < size; byte++) {
        mark = marks[byte];
        if (mark == twin_written) {
            break;
        }
    }
    return mark;
}

TWIN_INLINE TWIN_SHADOW uchar* TWIN_IN(twin_marks)(__private TwinItem* item, TwinOrigin origin) {
#if TWIN_IS_LOCAL
    return item->group + (uint)origin.shadow;
#else
    return origin.marks;
#endif
}

// Bytes count as unwritten only if all of them are, which spares padding and unused lanes.
TWIN_INLINE uint TWIN_IN(twin_mark_of)(__private TwinItem* item, TwinOrigin origin, long offset, uint size) {
    if (!TWIN_MARKS || !(origin.traits & twin_has_marks)) {
        return twin_written;
    }
    const TWIN_SHADOW uchar* marks = TWIN_IN(twin_marks)(item, origin) + offset;
    return *marks == twin_written ? twin_written : TWIN_IN(twin_common_mark)(marks, size);
}

TWIN_INLINE void TWIN_IN(twin_set_marks)(__private TwinItem* item, TwinOrigin origin, long offset, uint size,
                                         bool in_words, uint mark) {
    if (!TWIN_MARKS || !(origin.traits & twin_has_marks)) {
        return;
    }
    TWIN_SHADOW uchar* marks = TWIN_IN(twin_marks)(item, origin) + offset;
    for (uint word = 0; in_words && word < size / 4; word++) {
        ((TWIN_SHADOW TwinWord*)marks)[word] = mark * 0x01010101;
    }
    for (uint byte = 0; !in_words && byte < size; byte++) {
        marks[byte] = mark;
    }
}

#if TWIN_RACES
#define TWIN_WORKER_BITS (TWIN_IS_LOCAL ? twin_lane_bits : twin_worker_bits)
#define TWIN_LAST_INTERVAL ((1U << (twin_site_shift - TWIN_WORKER_BITS)) - 1)

// How the access in `cell` stands to the one in `stamp`, by a work-item `who`. Numbers that are cut short
// to fit a cell can hide a race, and never invent one.
TWIN_INLINE uint TWIN_IN(twin_relation)(ulong cell, ulong stamp, uint who) {
    if ((cell ^ stamp) >> twin_generation_shift != 0) {
        return twin_unrelated;
    }
    const uint lane = twin_lane_of(who);
    const uint other_lane = ((uint)cell - (uint)stamp + lane) & ((1U << TWIN_WORKER_BITS) - 1);
    if (!TWIN_IS_LOCAL && other_lane > twin_last_lane_of(who)) {
        return twin_other_group;
    }
    const uint interval = (cell >> TWIN_WORKER_BITS) & TWIN_LAST_INTERVAL;
    if (interval != ((stamp >> TWIN_WORKER_BITS) & TWIN_LAST_INTERVAL) || interval == TWIN_LAST_INTERVAL) {
        return twin_earlier;
    }
    return other_lane == lane ? twin_own : twin_other_item;
}

TWIN_INLINE void TWIN_IN(twin_add_reader)(volatile TWIN_SHADOW ulong* cell, ulong stamp, uint who) {
    const ulong across = (ulong)twin_across_groups << twin_payload_shift;
    ulong reader = *cell;
    uint relation = TWIN_IN(twin_relation)(reader, stamp, who);
    if (relation == twin_unrelated || (relation == twin_earlier && !(reader & across))) {
        *cell = stamp;
        reader = *cell; // of work-items in lockstep, one wins
        relation = TWIN_IN(twin_relation)(reader, stamp, who);
    }
    if (relation == twin_other_group && !(reader & across)) {
        *cell = reader | across;
    } else if (relation == twin_other_item && twin_payload(reader) == 0) {
        *cell = reader | (ulong)min(twin_lane_of(who) + 1, (uint)twin_unknown_partner) << twin_payload_shift;
    }
}

// Returns the cell of a write that races with this read, or 0.
TWIN_OUTLINE ulong TWIN_IN(twin_race_on_read)(volatile TWIN_SHADOW ulong* cells, uint granules, ulong stamp,
                                              uint who) {
    for (uint granule = 0; granule < granules; granule++, cells += 2) {
        TWIN_IN(twin_add_reader)(cells + 1, stamp, who);
        const ulong writer = cells[0];
        const uint kind = twin_payload(writer) & twin_kind_mask;
        if ((kind == twin_stores || kind == twin_counts) &&
            twin_is_unordered(TWIN_IN(twin_relation)(writer, stamp, who), who)) {
            return writer;
        }
    }
    return 0;
}

// Returns what the cell held.
TWIN_INLINE ulong TWIN_IN(twin_replace)(volatile TWIN_SHADOW ulong* cell, ulong expected, ulong stamp) {
#ifdef cl_khr_int64_base_atomics
    return atom_cmpxchg(cell, expected, stamp);
#else
    *cell = stamp;
    const ulong winner = *cell;
    return winner == stamp ? expected : winner;
#endif
}

// Enters a write, and returns the cell of one that races with it, or 0. A second store of the same value
// changes nothing, so `stamp` becomes twin_stores_same.
TWIN_INLINE ulong TWIN_IN(twin_add_writer)(volatile TWIN_SHADOW ulong* cell, __private ulong* stamp,
                                           uint who) {
    ulong writer = *cell;
    for (uint attempt = 0; attempt < 4; attempt++) {
        if (twin_is_unordered(TWIN_IN(twin_relation)(writer, *stamp, who), who)) {
            if (!twin_writes_agree(twin_payload(writer), twin_payload(*stamp))) {
                return writer;
            }
            const bool is_atomic = twin_is_atomic(twin_payload(writer));
            *stamp |= is_atomic ? 0 : (ulong)twin_stores_same << twin_payload_shift;
            // The first lane tends to collect the results, so another one is the better witness.
            const bool is_first_lane =
                (ushort)(writer - *stamp + twin_lane_of(who)) % (1 << twin_lane_bits) == 0;
            if (is_atomic ? !is_first_lane : twin_payload(writer) & twin_stores_same) {
                return 0;
            }
        }
        const ulong found = TWIN_IN(twin_replace)(cell, writer, *stamp);
        if (found == writer) {
            return 0;
        }
        writer = found;
    }
    return 0;
}

// Returns the cell of an access that races with this write, or 0. The lowest bit of its generation says
// whether that was a read. `bytes` is the new value, if known; `old` is the memory, if it has been written.
TWIN_OUTLINE ulong TWIN_IN(twin_race_on_write)(volatile TWIN_SHADOW ulong* cells, uint size, uint traits,
                                               ulong stamp, uint who, const __private uchar* bytes,
                                               const volatile TWIN_SPACE uchar* old) {
    const uint granule = 1 << (traits & twin_granule_mask);
    const bool has_readers = traits & twin_has_readers;
    for (uint start = 0; start < size; start += granule, cells += has_readers ? 2 : 1) {
        ulong write = stamp;
        if (who & twin_knows_value) {
            uint hash = 0;
            bool is_same = who & twin_was_written;
            for (uint byte = start; byte < start + granule; byte++) {
                hash = (hash + bytes[byte] + 1) * 0x9e3779b1;
                is_same = is_same && old[byte] == bytes[byte];
            }
            write |= (ulong)(max(hash >> 22, 1U) << 2 | is_same) << twin_payload_shift;
        }
        const ulong writer = TWIN_IN(twin_add_writer)(cells, &write, who);
        if (writer != 0) {
            return twin_witness(writer, false);
        }
        const uint kind = twin_payload(write) & twin_kind_mask;
        if (has_readers && (kind == twin_stores || kind == twin_counts)) {
            const ulong reader = cells[1];
            if (twin_reader_races(reader, TWIN_IN(twin_relation)(reader, stamp, who), who)) {
                return twin_witness(reader, true);
            }
        }
    }
    return 0;
}

TWIN_INLINE ulong TWIN_IN(twin_stamp)(__private TwinItem* item, uint site) {
    const uint interval =
        min(TWIN_IS_LOCAL ? item->local_interval : item->global_interval, TWIN_LAST_INTERVAL);
    const uint worker = TWIN_IS_LOCAL ? item->lane : (uint)item->worker & ((1U << TWIN_WORKER_BITS) - 1);
    return (ulong)item->generation << twin_generation_shift |
           (ulong)min(site, (uint)twin_unknown_site) << twin_site_shift |
           (ulong)interval << TWIN_WORKER_BITS | worker;
}

TWIN_INLINE TWIN_SHADOW ulong* TWIN_IN(twin_cells)(__private TwinItem* item, TwinOrigin origin, long offset) {
    const long index = offset >> (origin.traits & twin_granule_mask)
                                     << ((origin.traits & twin_has_readers) != 0);
#if TWIN_IS_LOCAL
    const uint marks = (origin.traits & twin_has_marks) ? (origin.size + 15) & ~15 : 0;
    return (TWIN_SHADOW ulong*)(item->group + (uint)origin.shadow + marks) + (uint)index;
#else
    return item->cells + origin.shadow + index;
#endif
}
#undef TWIN_WORKER_BITS
#undef TWIN_LAST_INTERVAL
#endif

TWIN_INLINE void TWIN_IN(twin_shadow_read)(__private TwinItem* item, uint site, TwinOrigin origin,
                                           long offset, uint size) {
#if TWIN_RACES
    if (!(origin.traits & twin_has_readers) || (TWIN_IS_LOCAL && item->only_reads)) {
        return;
    }
    const uint shift = origin.traits & twin_granule_mask;
    const uint granules = ((offset + size - 1) >> shift) - (offset >> shift) + 1;
    const ulong writer = TWIN_IN(twin_race_on_read)(TWIN_IN(twin_cells)(item, origin, offset), granules,
                                                    TWIN_IN(twin_stamp)(item, site), twin_who(item));
    if (writer != 0) {
        twin_report(item, twin_key(twin_race, origin.object, site), offset, twin_witness(writer, false));
    }
#endif
}

// Comes before the write itself, and before its marks.
TWIN_INLINE void TWIN_IN(twin_shadow_write)(__private TwinItem* item, uint site, TwinOrigin origin,
                                            long offset, uint size, uint kind, bool knows_value,
                                            const __private uchar* bytes, const TWIN_SPACE uchar* old) {
#if TWIN_RACES
    if (!(origin.traits & twin_has_writers)) {
        return;
    }
    uint who = twin_who(item) | (knows_value ? twin_knows_value : 0);
    if (knows_value && (origin.traits & twin_has_readers)) {
        const bool has_marks = TWIN_MARKS && (origin.traits & twin_has_marks);
        who |= !has_marks || TWIN_IN(twin_marks)(item, origin)[offset] == twin_written ? twin_was_written : 0;
    }
    const ulong stamp = TWIN_IN(twin_stamp)(item, site) | (ulong)kind << twin_payload_shift;
    const ulong other = TWIN_IN(twin_race_on_write)(TWIN_IN(twin_cells)(item, origin, offset), size,
                                                    origin.traits, stamp, who, bytes, old);
    if (other != 0) {
        twin_report(item, twin_key(twin_race, origin.object, site), offset, other);
    }
#endif
}
