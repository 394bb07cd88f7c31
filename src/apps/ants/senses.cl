// Directions, chance and scents, for the simulation and for its pictures.
#pragma once
#include "rules.h"

/// In 4,096ths, and near enough: each half wave is a parabola.
int sine(uint angle) {
    const int wrapped = as_short((ushort)angle);
    return wrapped * (0x8000 - max(wrapped, -wrapped)) >> 16;
}

int cosine(uint angle) {
    return sine(angle + 0x4000);
}

/// Random bits that depend only on a number and a seed.
uint dice(uint number, uint seed) {
    uint bits = number * 0x9e3779b9 + seed;
    bits = (bits ^ bits >> 16) * 0x85ebca6b;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35;
    return bits ^ bits >> 16;
}

uint cell_at(int x, int y, uint stride) {
    return (y >> cell_bits) * stride + (x >> cell_bits);
}

uint strength(uint scent, uint target) {
    return scent >> 16 * target & full_scent;
}
