// Finds each row's best unit for a third of the search's products. The scores come from the float16 heads of
// the terms alone, with a bound on their error. Only units that the bound cannot rule out are measured.
//
// Heads are packed as [tile][step of 32 terms][index within the tile][eight terms within the step]. Both
// kinds of tile have SCREEN_TILE rows or units.

#define SCREEN_OPERANDS (SCREEN_TILE / 8)
#define SCREEN_BLOCKS (SCREEN_OPERANDS / 2 * SCREEN_OPERANDS)
#define WARP_KERNEL __kernel __attribute__((reqd_work_group_size(32, 1, 1)))

/// A group packs one row or unit, times `gain`. `lengths` gets the squared length of its terms and of what
/// their heads leave out. Those that only fill the last tile get zeros.
WARP_KERNEL void pack_heads(const __global float4* restrict vectors, uint count, uint quads, uint steps,
                            const __global float4* restrict center, float gain,
                            __global uint4* restrict packed, __global float2* restrict lengths) {
    __local float2 squares[32];
    const uint index = get_group_id(0);
    const uint lane = get_local_id(0);
    float2 own = 0;
    for (uint eighth = lane; eighth < 4 * steps; eighth += 32) {
        uint4 words;
#pragma unroll
        for (uint part = 0; part < 2; ++part) {
            const uint quad = 2 * eighth + part;
            float4 terms =
                index < count && quad < quads ? (vectors[index * quads + quad] - center[quad]) * gain : 0;
            terms = terms == terms ? terms : 0;
            vstore_half4(terms, part, (half*)&words);
            const float4 tails = terms - vload_half4(part, (half*)&words);
            own += (float2)(sum_of_lanes(terms * terms), sum_of_lanes(tails * tails));
        }
        const uint step = index / SCREEN_TILE * steps + eighth / 4;
        packed[(step * SCREEN_TILE + index % SCREEN_TILE) * 4 + eighth % 4] = words;
    }
    squares[lane] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) {
        for (uint other = 1; other < 32; ++other) {
            own += squares[other];
        }
        lengths[index] = own;
    }
}

/// One group finds the units' biases, and the greatest of their squared `lengths`.
__kernel __attribute__((reqd_work_group_size(128, 1, 1))) void
bound_units(const __global float2* restrict lengths, uint count, uint padded_units,
            __global float* restrict biases, __global float2* restrict longest) {
    __local float2 greatest[128];
    float2 own = 0;
#pragma unroll 8
    for (uint unit = get_local_id(0); unit < padded_units; unit += 128) {
        own = fmax(own, lengths[unit]);
        biases[unit] = unit < count ? lengths[unit].x / 4 : INFINITY;
    }
    greatest[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (uint other = 1; other < 128; ++other) {
            own = fmax(own, greatest[other]);
        }
        *longest = own;
    }
}

/// A unit whose score is further than this above the lowest is not the best. Each of the two scores is off by
/// what the heads leave out, and by the rounding of the sums.
static float margin_of(float2 row_squares, float2 unit_squares, uint steps) {
    const float2 row = sqrt(row_squares);
    const float2 unit = sqrt(unit_squares);
    const float rounding = (steps + 8) * 0x1p-21f * (row.x + unit.x / 4) * unit.x;
    return 2.01f * (row.y * unit.x + (row.x + row.y) * unit.y + rounding);
}

static float score_of(const float4 scores[SCREEN_BLOCKS], uint operand, uint own_unit) {
    const float4 block = scores[operand / 2 * SCREEN_OPERANDS + own_unit / 2];
    const float2 pair = operand % 2 == 0 ? block.lo : block.hi;
    return own_unit % 2 == 0 ? pair.x : pair.y;
}

/// A warp scores one tile of rows against one of units. A lane has a quarter of the units of each of its
/// rows, and leaves a note on them: their lowest score, and a bit for each unit within the margin of that.
__kernel __attribute__((reqd_work_group_size(32 * SCREEN_UNIT_TILES, SCREEN_ROW_TILES, 1))) void
screen(const __global uint4* restrict rows, const __global float2* restrict row_lengths,
       const __global uint4* restrict units, const __global float* restrict biases,
       const __global float2* restrict longest_unit, uint steps, __global uint2* restrict notes) {
    const uint lane = get_local_id(0) % 32;
    const uint first_unit = get_global_id(0) / 32 * SCREEN_TILE;
    const uint first_row = get_global_id(1) * SCREEN_TILE;

    float4 scores[SCREEN_BLOCKS];
#pragma unroll
    for (uint block = 0; block < SCREEN_BLOCKS; ++block) {
        scores[block] =
            ((const __global float2*)(biases + first_unit))[block % SCREEN_OPERANDS * 4 + lane % 4].xyxy;
    }
    rows += first_row * 4 * steps;
    units += first_unit * 4 * steps;
#pragma unroll 2
    for (uint step = 0; step < steps; ++step, rows += 4 * SCREEN_TILE, units += 4 * SCREEN_TILE) {
        Operand row_terms[SCREEN_OPERANDS];
        Operand unit_terms[SCREEN_OPERANDS];
#pragma unroll
        for (uint i = 0; i < SCREEN_OPERANDS; ++i) {
            row_terms[i] = load_operand(rows + 32 * i, lane);
            unit_terms[i] = load_operand(units + 32 * i, lane);
        }
        // Here both parts of an operand are heads.
#pragma unroll
        for (uint part = HEADS; part <= TAILS; ++part) {
#pragma unroll
            for (uint block = 0; block < SCREEN_BLOCKS; ++block) {
                const uint upper = block / SCREEN_OPERANDS * 2;
                scores[block] = add_products(scores[block], row_terms[upper], row_terms[upper + 1], part,
                                             unit_terms[block % SCREEN_OPERANDS], part, lane);
            }
        }
    }

    const uint notes_per_row = get_global_size(0) / 8;
#pragma unroll
    for (uint operand = 0; operand < SCREEN_OPERANDS; ++operand) {
        const uint row = first_row + 8 * operand + lane / 4;
        float lowest = INFINITY;
#pragma unroll
        for (uint own_unit = 0; own_unit < 2 * SCREEN_OPERANDS; ++own_unit) {
            lowest = fmin(lowest, score_of(scores, operand, own_unit));
        }
        const float limit = lowest + margin_of(row_lengths[row], *longest_unit, steps);
        uint near = 0;
#pragma unroll
        for (uint own_unit = 0; own_unit < 2 * SCREEN_OPERANDS; ++own_unit) {
            near |= score_of(scores, operand, own_unit) <= limit ? 1U << own_unit : 0;
        }
        notes[row * notes_per_row + first_unit / SCREEN_TILE * 4 + lane % 4] = (uint2)(as_uint(lowest), near);
    }
}

// The notes that are read at a time, and the lanes that measure one unit together.
#define LISTED_NOTES 256
#define TEAM 8

/// The caller's part of a squared distance that its team measures.
static float part_of_distance(const __global float4* from, const __global float4* to, uint quads,
                              float gain) {
    float4 sums = 0;
#pragma unroll 5
    for (uint quad = get_local_id(0) % TEAM; quad < quads; quad += TEAM) {
        const float4 difference = (from[quad] - to[quad]) * gain;
        const float4 known = difference == difference ? difference : 0;
        sums += known * known;
    }
    return sum_of_lanes(sums);
}

/// A group measures the units that are left for one row. Its match has no second unit.
WARP_KERNEL void choose(const __global float4* restrict rows, const __global float2* restrict row_lengths,
                        uint quads, const __global float4* restrict codebook,
                        const __global float2* restrict longest_unit, uint steps,
                        const __global uint2* restrict notes, uint notes_per_row, float gain,
                        __global uint4* restrict matches) {
    __local float parts[32];
    __local uint measured_units[32 / TEAM];
    __local uint listed[LISTED_NOTES]; // a note's place above its bits
    __local uint listed_count;
    const uint row = get_group_id(0);
    const uint lane = get_local_id(0);
    notes += row * notes_per_row;

    float lowest = INFINITY;
#pragma unroll 5
    for (uint note = lane; note < notes_per_row; note += 32) {
        lowest = fmin(lowest, as_float(notes[note].x));
    }
    parts[lane] = lowest;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = 0; other < 32; ++other) {
        lowest = fmin(lowest, parts[other]);
    }
    const float limit = lowest + margin_of(row_lengths[row], *longest_unit, steps);

    uint4 best = pair_record(NO_UNIT, NO_UNIT, INFINITY, INFINITY);
    for (uint first = 0; first < notes_per_row; first += LISTED_NOTES) {
        if (lane == 0) {
            listed_count = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint place = lane; place < min(notes_per_row - first, (uint)LISTED_NOTES); place += 32) {
            const uint2 note = notes[first + place];
            if (as_float(note.x) <= limit) {
                listed[atomic_inc(&listed_count)] = place << 16 | note.y;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint count = listed_count;
        uint next = 0;
        uint entry = 0;
        while (next < count || (entry & 0xffff) != 0) {
            // All lanes step through the list alike, and each team keeps another unit.
            uint unit = NO_UNIT;
            for (uint team = 0; team < 32 / TEAM; ++team) {
                entry = (entry & 0xffff) == 0 && next < count ? listed[next++] : entry;
                if ((entry & 0xffff) != 0) {
                    const uint note = first + (entry >> 16);
                    const uint bit = 31 - clz(entry & 0xffff);
                    entry ^= 1U << bit;
                    unit = team == lane / TEAM ? note / 4 * SCREEN_TILE + bit / 2 * 8 + note % 4 * 2 + bit % 2
                                               : unit;
                }
            }
            const bool is_alone =
                notes_per_row <= LISTED_NOTES && count == 1 && popcount(listed[0] & 0xffff) == 1;
            parts[lane] = unit == NO_UNIT || is_alone
                              ? 0
                              : part_of_distance(rows + row * quads, codebook + unit * quads, quads, gain);
            if (lane % TEAM == 0) {
                measured_units[lane / TEAM] = unit;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint team = 0; team < 32 / TEAM; ++team) {
                float distance = 0;
                for (uint member = 0; member < TEAM; ++member) {
                    distance += parts[team * TEAM + member];
                }
                best = measured_units[team] == NO_UNIT ? best : admit(best, measured_units[team], distance);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0) {
        matches[row] = pair_record(best.x, NO_UNIT, 0, 0);
    }
}
