// Running totals of one value from each work-item of a group. The including file defines their type, Carry,
// and an associative combine(), which may use BOUND. Nothing here needs an identity, or swaps two operands.
#pragma once

#include "ptx.cl"
#include "tile.cl"

#define CARRY_WORDS ((sizeof(Carry) + 3) / 4)
#define CARRY_QUADS ((CARRY_WORDS + 3) / 4)
#define ROW (PTX ? 32 : 16)

// NVIDIA's compiler keeps the words in registers if they pass through vectors, or a narrow carry through an
// integer of its own size.
typedef union {
    Carry value;
    uint4 quads[CARRY_QUADS];
    ushort two_bytes;
    uchar byte;
} CarryWords;

/// Room for the words of a carry.
#define WORDS_FOR_CARRY(name) uint name[4 * CARRY_QUADS]

/// Sets the first CARRY_WORDS of WORDS_FOR_CARRY.
static void split_carry(Carry carry, uint* words) {
    CarryWords both;
    if (sizeof(Carry) <= 2) {
        both.value = carry;
        words[0] = sizeof(Carry) == 1 ? both.byte : both.two_bytes;
        return;
    }
    both.quads[CARRY_QUADS - 1] = 0;
    both.value = carry;
    UNROLLED for (uint quad = 0; quad < CARRY_QUADS; ++quad) {
        words[4 * quad] = both.quads[quad].x;
        words[4 * quad + 1] = both.quads[quad].y;
        words[4 * quad + 2] = both.quads[quad].z;
        words[4 * quad + 3] = both.quads[quad].w;
    }
}

static Carry joined_carry(const uint* words) {
    CarryWords both;
    if (sizeof(Carry) == 1) {
        both.byte = (uchar)words[0];
    } else if (sizeof(Carry) == 2) {
        both.two_bytes = (ushort)words[0];
    } else {
        UNROLLED for (uint word = 0; word < CARRY_WORDS; word += 4) {
            both.quads[word / 4] = (uint4)(words[word], words[(word + 1) % CARRY_WORDS],
                                           words[(word + 2) % CARRY_WORDS], words[(word + 3) % CARRY_WORDS]);
        }
    }
    return both.value;
}

/// All its bits are zero.
static Carry zero_carry(void) {
    const WORDS_FOR_CARRY(zeros) = {0};
    return joined_carry(zeros);
}

/// The total of some values, which does not exist if there are none.
typedef struct {
    uint exists; // first, since Mesa 22 copies no more of a struct that starts with a byte
    Carry value;
} Total;

static Total no_total(void) {
    Total total;
    total.value = zero_carry();
    total.exists = false;
    return total;
}

static Total followed_by(const Total total, Carry next, BOUND_PARAMETERS) {
    Total longer; // Mesa 22 would change the caller's struct along with a parameter
    longer.value = total.exists ? combine(total.value, next) : next;
    longer.exists = true;
    return longer;
}

/// The whole group calls this, to prepare its GROUP_SIZE `cells` for total_of_first(). Each then holds the
/// total of its row up to itself.
static void scan_group(Carry own, __local Carry* cells, BOUND_PARAMETERS) {
#if PTX
    UNROLLED for (uint distance = 1; distance < ROW; distance *= 2) {
        WORDS_FOR_CARRY(lower);
        split_carry(own, lower);
        UNROLLED for (uint word = 0; word < CARRY_WORDS; ++word) {
            lower[word] = read_lower_lane(lower[word], distance);
        }
        own = item_id() % ROW >= distance ? combine(joined_carry(lower), own) : own;
    }
    cells[item_id()] = own;
#else
    cells[item_id()] = own;
    sync_group();
    if (item_id() < GROUP_SIZE / ROW) {
        __local Carry* row = cells + item_id() * ROW;
        Carry total = row[0];
        for (uint i = 1; i < ROW; ++i) {
            total = combine(total, row[i]);
            row[i] = total;
        }
    }
#endif
    sync_group();
}

/// The total of the first `count` work-items' values, for a count of at least 1.
static Carry total_of_first(uint count, __local const Carry* cells, BOUND_PARAMETERS) {
    Carry total = cells[min(count, (uint)ROW) - 1];
    for (uint row = ROW; row < count; row += ROW) {
        total = combine(total, cells[min(count, row + ROW) - 1]);
    }
    return total;
}

/// `before`, followed by the values of the work-items before the caller.
static Total up_to_item(Total before, __local const Carry* cells, BOUND_PARAMETERS) {
    return item_id() == 0 ? before : followed_by(before, total_of_first(item_id(), cells, BOUND), BOUND);
}
