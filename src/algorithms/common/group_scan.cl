// Running totals of one value from each work-item of a group. The including file defines their type, Carry,
// and an associative combine(). Nothing here needs an identity, or swaps two operands.
#pragma once

#include "ptx.cl"
#include "tile.cl"

#define CARRY_WORDS (sizeof(Carry) / sizeof(uint))
#define ROW (PTX ? 32 : 16)

// Through a vector, NVIDIA's compiler keeps the words in registers.
typedef union {
    Carry value;
    uint4 words;
} CarryWords;

/// Sets four words, of which the first CARRY_WORDS hold the carry.
static void split_carry(Carry carry, uint* words) {
    CarryWords both;
    both.words = 0;
    both.value = carry;
    words[0] = both.words.x;
    words[1] = both.words.y;
    words[2] = both.words.z;
    words[3] = both.words.w;
}

static Carry joined_carry(const uint* words) {
    CarryWords both;
    both.words = (uint4)(words[0], words[1 % CARRY_WORDS], words[2 % CARRY_WORDS], words[3 % CARRY_WORDS]);
    return both.value;
}

/// The total of some values, which does not exist if there are none.
typedef struct {
    Carry value;
    bool exists;
} Total;

static Total no_total(void) {
    Total total;
    total.value = 0;
    total.exists = false;
    return total;
}

static Total followed_by(const Total total, Carry next) {
    Total longer; // Mesa 22 would change the caller's struct along with a parameter
    longer.value = total.exists ? combine(total.value, next) : next;
    longer.exists = true;
    return longer;
}

/// The whole group calls this, to prepare its GROUP_SIZE `cells` for total_of_first(). Each then holds the
/// total of its row up to itself.
static void scan_group(Carry own, __local Carry* cells) {
#if PTX
    UNROLLED for (uint distance = 1; distance < ROW; distance *= 2) {
        uint lower[4];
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
static Carry total_of_first(uint count, __local const Carry* cells) {
    Carry total = cells[min(count, (uint)ROW) - 1];
    for (uint row = ROW; row < count; row += ROW) {
        total = combine(total, cells[min(count, row + ROW) - 1]);
    }
    return total;
}

/// `before`, followed by the values of the work-items before the caller.
static Total up_to_item(Total before, __local const Carry* cells) {
    return item_id() == 0 ? before : followed_by(before, total_of_first(item_id(), cells));
}
