// Finds the rank of the nth key, a digit at a time from the highest. A pass counts the next digit of the keys
// that have the digits so far, and its last group picks the digit in which the nth lies.
//
// Each pass leaves two numbers in `progress`: the digits so far, and how many keys lie below those.
#define ELEMENT KEY

typedef ulong Carry;

#define combine(earlier, later) ((earlier) + (later))

#include "../common/batch.cl"
#include "../common/between_groups.cl"
#include "../common/counters.cl"
#include "../common/group_scan.cl"
#include "../common/rank.cl"

#define DIGITS (1 << DIGIT_BITS)
#define DIGITS_OF_AN_ITEM ((DIGITS + GROUP_SIZE - 1) / GROUP_SIZE)

static ulong posted_count(__global ulong* count) {
    return (ulong)posted_word((__global uint*)count + 1) << 32 | posted_word((__global uint*)count);
}

/// The whole group calls this. One work-item finds the digit with the key that has `n` others before it.
static void pick_digit(__global ulong* counts, ulong n, KEY prefix, uint shift, ulong below,
                       __global ulong* progress, __global KEY* result, __local Carry* cells,
                       BOUND_PARAMETERS) {
    const uint first = min(item_id() * DIGITS_OF_AN_ITEM, (uint)DIGITS);
    const uint end = min(first + DIGITS_OF_AN_ITEM, (uint)DIGITS);
    ulong own = 0;
#pragma unroll 8
    for (uint digit = first; digit < end; ++digit) {
        own += posted_count(counts + digit);
    }
    scan_group(own, cells, BOUND);
    below += up_to_item(no_total(), cells, BOUND).value;
    if (below > n || below + own <= n) {
        return;
    }
    for (uint digit = first; digit < end && below <= n; ++digit) {
        const ulong with_digit = posted_count(counts + digit);
        if (below + with_digit > n) {
            progress[0] = prefix | (KEY)digit << shift;
            progress[1] = below;
            if (result != 0) {
                *result = key_of(prefix | (KEY)digit << shift);
            }
        }
        below += with_digit;
    }
}

/// Each group takes `share` tiles. With `writes_result`, the last pass writes the key.
GROUP_KERNEL void narrow(BOUND_FROM_HOST, ulong count, uint share, ulong n, uint pass, ZEROS,
                         __global ulong* progress, uint writes_result, __global KEY* result,
                         ulong result_offset) {
    __local uint counters[DIGITS];
    __local Carry cells[GROUP_SIZE];
    __local uint is_last;
    START_READING();
    CLEAR_NEXT_ZEROS();
    const uint unknown_bits = 8 * sizeof(KEY) - pass * DIGIT_BITS;
    const uint shift = unknown_bits - min(unknown_bits, (uint)DIGIT_BITS);
    const KEY unknown = ALL_BITS >> pass * DIGIT_BITS;
    const KEY prefix = pass == 0 ? 0 : (KEY)progress[2 * pass - 2];
    clear_counters(counters, DIGITS);
    for (uint index = get_group_id(0) * share; index < end_of_share(share, count); ++index) {
        const Tile tile = tile_at(index, count);
        for (uint start = item_id(); start < tile.size; start += BATCH_STRIDE) {
            KEY batch[BATCH];
            const uint loaded = load_batch(tile, start, batch, SOURCE);
            UNROLLED for (uint k = 0; k < BATCH; ++k) {
                const KEY rest = rank_of(batch[k]) ^ prefix;
                if (k < loaded && rest <= unknown) {
                    count_one(counters + (rest >> shift));
                }
            }
        }
    }
    REPORT_STRAY_READS();
    sync_group();

    __global ulong* counts = (__global ulong*)(zeros + COUNTER_WORDS);
    for (uint digit = item_id(); digit < DIGITS; digit += GROUP_SIZE) {
        add_to_count(counts + digit, counters[digit]);
    }
#if !SERIAL
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    if (ends_last(0, zeros, &is_last)) {
        pick_digit(counts, n, prefix, shift, pass == 0 ? 0 : progress[2 * pass - 1], progress + 2 * pass,
                   writes_result && shift == 0 ? result + result_offset : 0, cells, BOUND);
    }
}
