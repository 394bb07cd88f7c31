// The bin of an integer is its distance from the lower bound, times bins / range, rounded down. The host
// gives that ratio with twice an element's bits after the point, rounded up, which makes the product exact.
// Signed elements come as unsigned ones: distances are the same.
#pragma once

static uint bin_of(ELEMENT element, ulong8 layout, __global const ELEMENT* edges, uint bins) {
    const ELEMENT distance = element - (ELEMENT)layout.s0;
    const ELEMENT range = (ELEMENT)layout.s1;
    const uint whole = (uint)layout.s2;
    const ELEMENT high = (ELEMENT)layout.s3;
    const ELEMENT low = (ELEMENT)layout.s4;

    uint bin = (uint)distance * whole;
    if (sizeof(ELEMENT) == 4) {
        bin += (uint)(((ulong)distance * high + ((ulong)distance * low >> 32)) >> 32);
    } else {
        const ELEMENT middle = distance * high;
        bin += (uint)mul_hi(distance, high) + (middle + mul_hi(distance, low) < middle);
    }
    return select(bins, min(bin, bins - 1), (uint)(distance <= range));
}
