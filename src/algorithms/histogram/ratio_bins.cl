// For integers with bounds of their own type. The bin is the distance from the lower bound, times bins /
// range, rounded down. The host gives that ratio with twice a DISTANCE's bits after the point, rounded up,
// which makes the product exact. Signed elements come as unsigned ones: distances are the same.
#pragma once

static uint guess_bin(ELEMENT element, ulong8 layout, uint bins) {
    const bool is_inside = element - (ELEMENT)layout.s0 <= (ELEMENT)layout.s1;
    const DISTANCE distance = (DISTANCE)(element - (ELEMENT)layout.s0);
    const uint whole = (uint)layout.s2;
    const DISTANCE high = (DISTANCE)layout.s3;
    const DISTANCE low = (DISTANCE)layout.s4;

    uint bin = (uint)distance * whole;
    if (sizeof(DISTANCE) == 4) {
        bin += (uint)(((ulong)distance * high + ((ulong)distance * low >> 32)) >> 32);
    } else {
        const DISTANCE middle = distance * high;
        bin += (uint)mul_hi(distance, high) + (middle + mul_hi(distance, low) < middle);
    }
    return select(bins, min(bin, bins - 1), (uint)is_inside);
}

static uint settle_bin(uint guess, ELEMENT element, ulong8 layout, __global const ELEMENT* edges) {
    return guess;
}
