// The two lowest scores so far, and their units, for each of WIDTH rows.
#pragma once

typedef struct {
    SCORES first;
    SCORES second;
    UNITS first_unit;
    UNITS second_unit;
} BestTwo;

static BestTwo no_best_two(void) {
    const BestTwo none = {(SCORES)(INFINITY), (SCORES)(INFINITY), (UNITS)(NO_UNIT), (UNITS)(NO_UNIT)};
    return none;
}

/// Of equal scores, the one that is offered first wins.
static BestTwo offer(BestTwo best, SCORES score, uint unit) {
    best.second_unit = score < best.second ? (UNITS)(unit) : best.second_unit;
    best.second = score < best.second ? score : best.second;
    best.second_unit = score < best.first ? best.first_unit : best.second_unit;
    best.second = score < best.first ? best.first : best.second;
    best.first_unit = score < best.first ? (UNITS)(unit) : best.first_unit;
    best.first = score < best.first ? score : best.first;
    return best;
}

/// How two units and their scores are kept in memory.
static uint4 pair_record(uint first_unit, uint second_unit, float first, float second) {
    return (uint4)(first_unit, second_unit, as_uint(first), as_uint(second));
}
