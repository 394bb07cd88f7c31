// With LOCAL_SLOTS, a group counts in local memory first. It has a slot for each bin and one for all outside
// them, or with BYTE_SLOTS, one for each value of a byte. A slot has `copies` counters, so that equal
// elements do not wait for each other.
#include "../common/batch.cl"
#include "../common/between_groups.cl"
#include "../common/counters.cl"

#define UNSURE UINT_MAX

// Each defines guess_bin(), which has no branch, and settle_bin(), which turns a guess of UNSURE into the
// bin. An element that is in no bin gets `bins`.
#if TABLE_BINS
#include "table_bins.cl"
#else
#include "ratio_bins.cl"
#endif

static uint guess_slot(ELEMENT element, ulong8 layout, uint bins) {
    return BYTE_SLOTS ? (uchar)element : guess_bin(element, layout, bins);
}

#define MAY_BE_UNSURE (TABLE_BINS && !BYTE_SLOTS)

#if SERIAL

#define BLOCK 256

/// Finding a block's slots first lets the compiler do that in vectors.
static void count_tile(Tile tile, ulong8 layout, __global const ELEMENT* edges, __global ulong* counts,
                       uint bins, __local uint* counters, uint copies, BOUND_PARAMETERS) {
    for (uint start = 0; start < tile.size; start += BLOCK) {
        const ulong block = tile.first + start;
        const uint size = min(tile.size - start, (uint)BLOCK);
        uint slots[BLOCK];
        uint highest = 0;
        for (uint i = 0; i < size; ++i) {
            slots[i] = guess_slot(input_at(block + i), layout, bins);
            highest = slots[i] > highest ? slots[i] : highest;
        }
        for (uint i = 0; MAY_BE_UNSURE && highest == UNSURE && i < size; ++i) {
            slots[i] = settle_bin(slots[i], input_at(block + i), layout, edges);
        }
#if LOCAL_SLOTS
        for (uint i = 0; i < size; ++i) {
            slots[i] = slots[i] * copies + (i & (copies - 1));
        }
#pragma unroll 8
        for (uint i = 0; i < size; ++i) {
            count_one(counters + slots[i]);
        }
#else
        for (uint i = 0; i < size; ++i) {
            add_to_count(counts + slots[i], slots[i] < bins);
        }
#endif
    }
}

#else

static void count_tile(Tile tile, ulong8 layout, __global const ELEMENT* edges, __global ulong* counts,
                       uint bins, __local uint* counters, uint copies, BOUND_PARAMETERS) {
    if (item_id() >= tile.size) {
        return;
    }
    ELEMENT batch[BATCH];
    const uint loaded = load_batch(tile, item_id(), batch, SOURCE);
    uint slots[BATCH];
    uint highest = 0;
    UNROLLED for (uint k = 0; k < BATCH; ++k) {
        slots[k] = guess_slot(batch[k], layout, bins);
        highest = max(highest, slots[k]);
    }
    if (MAY_BE_UNSURE && highest == UNSURE) {
        UNROLLED for (uint k = 0; k < BATCH; ++k) {
            slots[k] = settle_bin(slots[k], batch[k], layout, edges);
        }
    }
    UNROLLED for (uint k = 0; k < BATCH; ++k) {
#if LOCAL_SLOTS
        count_one(counters + slots[k] * copies + (item_id() & (copies - 1)));
#else
        add_to_count(counts + slots[k], k < loaded && slots[k] < bins);
#endif
    }
    if (LOCAL_SLOTS && loaded < BATCH) { // the first element filled the batch up
        atomic_sub(counters + slots[0] * copies, BATCH - loaded);
    }
}

#endif

/// The whole group calls this.
static void add_slots(__local const uint* counters, uint copies, ulong8 layout, __global const ELEMENT* edges,
                      __global ulong* counts, uint bins) {
    sync_group();
    for (uint slot = item_id(); slot < (BYTE_SLOTS ? 256 : bins); slot += GROUP_SIZE) {
        uint counted = 0;
        for (uint copy = 0; copy < copies; ++copy) {
            counted += counters[slot * copies + ((copy + slot) & (copies - 1))];
        }
        const ELEMENT byte = (STORED)slot;
        const uint bin = BYTE_SLOTS ? settle_bin(guess_bin(byte, layout, bins), byte, layout, edges) : slot;
        add_to_count(counts + bin, bin < bins ? counted : 0);
    }
}

/// Each group takes `share` tiles. The `counts` start as 0, unless the kernel `gathers`: then the groups add
/// to the zeros, and the last to end copies them. That is for fewer than 2^32 elements.
GROUP_KERNEL void count_bins(BOUND_FROM_HOST, ulong count, uint share, ulong8 layout,
                             __global const ELEMENT* edges, __global ulong* counts, ulong counts_offset,
                             uint bins, uint gathers, ZEROS, __local uint* counters, uint copies) {
    __local uint is_last;
    START_READING();
    CLEAR_NEXT_ZEROS();
    counts += counts_offset;
    clear_counters(counters, LOCAL_SLOTS ? (BYTE_SLOTS ? 256 : bins + 1) * copies : 0);
    for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
        count_tile(tile_at(index, count), layout, edges, counts, bins, counters, copies, BOUND);
    }
    REPORT_STRAY_READS();
#if LOCAL_SLOTS
    __global ulong* gathered = (__global ulong*)(zeros + COUNTER_WORDS);
    add_slots(counters, copies, layout, edges, gathers ? gathered : counts, bins);
    if (gathers) {
#if !SERIAL
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
        if (ends_last(0, zeros, &is_last)) {
            for (uint bin = item_id(); bin < bins; bin += GROUP_SIZE) {
                counts[bin] = posted_word((__global uint*)(gathered + bin));
            }
        }
    }
#endif
}
