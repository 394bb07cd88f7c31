// A radix sort, from the lowest digit up: `scatter` is one pass.
//
// The first launch also finds the digits in which any keys differ, and passes over the others do nothing. So
// only the device knows whether the keys are in the caller's array or in the spare one.
#define ELEMENT KEY
#define SOURCE keys
#define SOURCE_PARAMETERS __global const KEY* keys
#define input_at(index) keys[index]

typedef uint Carry;

static Carry combine(Carry earlier, Carry later) {
    return earlier + later;
}

#include "../common/batch.cl"
#include "../common/counters.cl"
#include "../common/group_scan.cl"
#include "../common/rank.cl"
#include "../common/zeros.cl"

#define ONE_SWEEP (MAY_LOOK_BACK && !SERIAL)
#define DIGITS (1 << DIGIT_BITS)
#define PASSES (8 * sizeof(KEY) / DIGIT_BITS)

static uint digit_of(KEY key, uint shift) {
    return (uint)(rank_of(key) >> shift) % DIGITS;
}

/// A bit for each pass that moves the keys. Their number is even, so that the keys end where they began.
static uint moving_passes(uint pass, __global const uint* census) {
    if (pass == 0) {
        return 1;
    }
    const uint needed = *census | 1;
    return popcount(needed) % 2 == 0 ? needed : needed | (needed + 1);
}

static bool starts_in_spare(uint pass, uint moving) {
    return popcount(moving & ((1U << pass) - 1)) % 2 != 0;
}

/// A bit for each pass whose digit has one of the `bits`.
static uint passes_with(KEY bits) {
    uint passes = 0;
    UNROLLED for (uint pass = 0; pass < PASSES; ++pass) {
        passes |= (bits >> pass * DIGIT_BITS) % DIGITS != 0 ? 1U << pass : 0;
    }
    return passes;
}

// Each defines the kernel that counts, and claim_keys(), which gives a group its tile. The tile's keys with
// one digit start at known_place() + awaited_place(); between the two, offer_digit() takes their number.
#if ONE_SWEEP
#include "places_look_back.cl"
#else
#include "places_counted.cl"
#endif

// Keys and values take turns in local memory, since longer tiles write longer stretches.
typedef WIDEST Slot;

// Each defines scatter_tile(), and the number of its SCATTER_COUNTERS.
#if SERIAL
#include "scatter_serial.cl"
#else
#include "scatter_group.cl"
#endif

GROUP_KERNEL void scatter(__global KEY* own_keys, ulong keys_offset, __global KEY* spare_keys,
                          __global VALUE* own_values, ulong values_offset, __global VALUE* spare_values,
                          ulong count, uint pass, __global const uint* census, PLACE_PARAMETERS) {
    __local Slot slots[LOCAL_TILE_SIZE];
    __local uint counters[SCATTER_COUNTERS];
    __local INDEX moves[DIGITS];
    __local uint cells[GROUP_SIZE];
    __local uint ticket;
#if ONE_SWEEP
    CLEAR_NEXT_ZEROS();
#endif
    const uint moving = moving_passes(pass, census);
    if ((moving >> pass & 1) == 0) {
        return;
    }
    own_keys += keys_offset;
    own_values += values_offset;
    const bool back = starts_in_spare(pass, moving);
    scatter_tile(back ? spare_keys : own_keys, back ? spare_values : own_values,
                 claim_keys(count, PLACES, &ticket), pass, census, PLACES, back ? own_keys : spare_keys,
                 back ? own_values : spare_values, slots, counters, moves, cells);
}
