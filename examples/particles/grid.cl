// A cube of SIDE^3 cells. A cell is as wide as a particle reaches, so all its neighbours are in 27 cells.
#pragma once

#define SIDE 16

static int3 cell_at(float3 position) {
    return clamp(convert_int3_rtn(position), 0, SIDE - 1);
}

static uint number_of(int3 cell) {
    return (cell.z * SIDE + cell.y) * SIDE + cell.x;
}
