// The steps of one access. This text appears once for each address space, with TWIN_SPACE and TWIN_IN.
// Offsets in local and private memory have 32 bits, as pointers to it have on a GPU.

typedef struct {
    TWIN_SPACE char* at;
    TwinOrigin origin;
    TWIN_OFFSET offset;
    uint site;
    bool is_admitted; // if not, it is reported and must not happen
} TWIN_IN(TwinPlace);

// Checks the access of `size` bytes at `pointer + step`.
TWIN_INLINE TWIN_IN(TwinPlace)
    TWIN_IN(twin_locate)(__private TwinItem* item, uint site, TWIN_SPACE char* pointer, TWIN_OFFSET step,
                         TwinOrigin origin, uint size, uint alignment, bool reads, bool writes) {
    if (TWIN_IN(TWIN_LOSES) && origin.object == twin_lost_object) {
        origin = TWIN_IN(twin_find)(item, (size_t)pointer + step);
    }
    const TWIN_OFFSET offset = (TWIN_OFFSET)((size_t)pointer - origin.base) + step;
    const unsigned TWIN_OFFSET starts = origin.size >= size ? origin.size - size + 1 : 0;
    const bool is_inside = ((unsigned TWIN_OFFSET)offset < starts) & ((offset & (alignment - 1)) == 0);
    const bool is_admitted = is_inside | (TWIN_IN(TWIN_LOSES) && origin.object == twin_unbounded_object);
    const bool is_forbidden = TWIN_MODES && TWIN_MAY_BE_BUFFER &&
                              (origin.traits & ((reads ? twin_no_reads : 0) | (writes ? twin_no_writes : 0)));
    const uint fault = TWIN_DEFERS || !is_admitted ? twin_bad_address : twin_bad_mode;
    twin_fault_if(item, !is_admitted | is_forbidden, writes, twin_key(fault, origin.object, site), offset);
    item->blocked_reads += reads & !is_admitted;
    const TWIN_IN(TwinPlace) place = {pointer + step, origin, offset, site, is_admitted};
    return place;
}

// The mark of the `size` bytes that begin `start` bytes into the place.
TWIN_INLINE uint TWIN_IN(twin_mark_at)(__private TwinItem* item, TWIN_IN(TwinPlace) place, uint start,
                                       uint size) {
    if (TWIN_MAY_BE_BUFFER && place.is_admitted &&
        !(TWIN_MAY_BE_LOCAL && (place.origin.traits & twin_in_local))) {
        return twin_mark_of_global(item, place.origin, place.offset + start, size);
    }
    if (TWIN_MAY_BE_LOCAL && place.is_admitted) {
        return twin_mark_of_local(item, place.origin, place.offset + start, size);
    }
    return twin_written;
}

TWIN_INLINE void TWIN_IN(twin_require_written)(__private TwinItem* item, TWIN_IN(TwinPlace) place, uint start,
                                               uint size) {
    const uint mark = TWIN_IN(twin_mark_at)(item, place, start, size);
    if (mark != twin_written) {
        twin_report(item, twin_key(twin_unwritten_read, place.origin.object, place.site), place.offset, mark);
    }
}

TWIN_INLINE void TWIN_IN(twin_mark)(__private TwinItem* item, TWIN_IN(TwinPlace) place, uint start, uint size,
                                    bool in_words, uint mark) {
    if (TWIN_MAY_BE_BUFFER && !(TWIN_MAY_BE_LOCAL && (place.origin.traits & twin_in_local))) {
        twin_set_marks_global(item, place.origin, place.offset + start, size, in_words, mark);
    } else if (TWIN_MAY_BE_LOCAL) {
        twin_set_marks_local(item, place.origin, place.offset + start, size, in_words, mark);
    }
}

TWIN_INLINE void TWIN_IN(twin_note_read)(__private TwinItem* item, TWIN_IN(TwinPlace) place, uint start,
                                         uint size) {
    if (TWIN_MAY_BE_BUFFER && place.is_admitted &&
        !(TWIN_MAY_BE_LOCAL && (place.origin.traits & twin_in_local))) {
        twin_shadow_read_global(item, place.site, place.origin, place.offset + start, size);
    } else if (TWIN_MAY_BE_LOCAL && place.is_admitted) {
        twin_shadow_read_local(item, place.site, place.origin, place.offset + start, size);
    }
}

TWIN_INLINE void TWIN_IN(twin_note_write)(__private TwinItem* item, TWIN_IN(TwinPlace) place, uint start,
                                          uint size, uint kind, bool knows_value,
                                          const __private uchar* value) {
#if TWIN_MAY_BE_BUFFER && TWIN_MAY_BE_WRITTEN
    if (!(TWIN_MAY_BE_LOCAL && (place.origin.traits & twin_in_local))) {
        twin_shadow_write_global(item, place.site, place.origin, place.offset + start, size, kind,
                                 knows_value, value + start, (__global uchar*)place.at + start);
    }
#endif
#if TWIN_MAY_BE_LOCAL
    if (!TWIN_MAY_BE_BUFFER || (place.origin.traits & twin_in_local)) {
        twin_shadow_write_local(item, place.site, place.origin, place.offset + start, size, kind, knows_value,
                                value + start, (__local uchar*)place.at + start);
    }
#endif
}
