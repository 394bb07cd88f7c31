// One step of the colony: spread_scent, move_ants, then hand_out_food.
#include "senses.cl"

#define NO_CLAIM UINT_MAX

/// The scent creeps to the neighbouring cells and evaporates. Food and the nest keep smelling of themselves,
/// and walls smell of nothing. Each work-item takes a strip of cells, with both of their strengths at once.
__kernel void spread_scent(__global const uint* scent, __global uint* next_scent,
                           __global const uchar* ground, uint stride, uint strips, ushort evaporation) {
    if (get_global_id(0) >= strips) {
        return;
    }
    const uint first = frame * stride + get_global_id(0) * strip;
    const uint8 here = *(__global const uint8*)&scent[first];
    const uint8 north = *(__global const uint8*)&scent[first - stride];
    const uint8 south = *(__global const uint8*)&scent[first + stride];
    const uint8 west = (uint8)(scent[first - 1], here.s0123, here.s456);
    const uint8 east = (uint8)(here.s123, here.s4567, scent[first + strip]);

    const ushort loss = spreading_loss;
    const ushort16 around =
        max(max(as_ushort16(north), as_ushort16(south)), max(as_ushort16(west), as_ushort16(east)));
    const ushort16 spread = max(as_ushort16(here), max(around, loss) - loss);
    uint8 result = as_uint8(max(spread, evaporation) - evaporation);

    const uint8 cells = convert_uint8(*(__global const uchar8*)&ground[first]);
    result |= cells == (uint)nest ? (uint8)full_scent << 16 * to_nest : (uint8)0;
    result |= (cells & (uint)full_food) != 0 ? (uint8)full_scent << 16 * to_food : (uint8)0;
    *(__global uint8*)&next_scent[first] = cells == (uint)wall ? (uint8)0 : result;
}

uint smell(const struct Ant* ant, int angle, __global const uint* scent, uint stride) {
    const int reach = ant->groping > 0 ? 1 : antenna_length;
    const int x = ant->x + reach * cosine(ant->heading + angle);
    const int y = ant->y + reach * sine(ant->heading + angle);
    return strength(scent[cell_at(x, y, stride)], ant->target);
}

/// Turns towards the strongest scent of the target, and a little at random. Inlined, it leaves the ant in
/// registers.
__attribute__((always_inline)) void steer(struct Ant* ant, uint luck, __global const uint* scent,
                                          uint stride) {
    const uint left = smell(ant, -antenna_angle, scent, stride);
    const uint ahead = smell(ant, 0, scent, stride);
    const uint right = smell(ant, antenna_angle, scent, stride);
    const int side = (right > left) - (left > right);
    const int tempted = (max(left, right) > ahead) & (ant->roaming == 0);
    ant->heading += tempted * side * steering + luck % (2 * wavering) - wavering;

    ant->groping -= ant->groping > 0;
    ant->roaming -= ant->roaming > 0;
    if ((luck >> 16) % roaming_odds == 0 && ant->target == to_food) {
        ant->roaming = roaming_steps;
    }
}

/// Goes along x and then along y, so that the ant cannot slip between two walls that touch at a corner.
void walk(struct Ant* ant, __global const uchar* ground, uint stride) {
    const int x = ant->x + (cosine(ant->heading) * ant->speed >> 8);
    const int y = ant->y + (sine(ant->heading) * ant->speed >> 8);
    if (ground[cell_at(x, ant->y, stride)] != wall) {
        ant->x = x;
    } else {
        ant->heading = 0x8000 - ant->heading;
        ant->groping = groping_steps;
    }
    if (ground[cell_at(ant->x, y, stride)] != wall) {
        ant->y = y;
    } else {
        ant->heading = -ant->heading;
        ant->groping = groping_steps;
    }
}

/// An atomic maximum for each half of a word.
void raise_scent(__global uint* scent, uint marks) {
    uint seen = 0;
    uint wanted = marks;
    while (wanted != seen) {
        const uint found = atomic_cmpxchg(scent, seen, wanted);
        seen = found == seen ? wanted : found;
        wanted = as_uint(max(as_ushort2(seen), as_ushort2(marks)));
    }
}

void turn_back(struct Ant* ant, uint target) {
    ant->target = target;
    ant->heading += 0x8000;
    ant->mark = 0;
    ant->roaming = 0;
}

/// Ants smell the scent as it was and mark the next one, so none sees what another does in the same step.
__kernel void move_ants(__global struct Ant* ants, uint count, __global const uint* scent,
                        __global uint* next_scent, __global const uchar* ground, __global uint* claims,
                        __global uint* delivered, uint stride, uint fading, uint step_seed) {
    const uint id = get_global_id(0);
    if (id >= count) {
        return;
    }
    struct Ant ant = ants[id];

    // A mark fades with every step, and is topped up from a stronger trail underfoot. So the scent rises
    // towards its source, most steeply along the shortest way that any ant has found.
    const uint origin = ant.target == to_food ? to_nest : to_food;
    const uint underfoot = strength(scent[cell_at(ant.x, ant.y, stride)], origin);
    ant.mark = max(max((uint)ant.mark, underfoot), fading) - fading;

    steer(&ant, dice(id, step_seed), scent, stride);
    walk(&ant, ground, stride);

    const uint cell = cell_at(ant.x, ant.y, stride);
    if (ant.mark > strength(scent[cell], origin) + worth_marking * fading && ground[cell] != wall) {
        raise_scent(&next_scent[cell], (uint)ant.mark << 16 * origin);
    }
    if ((ground[cell] & full_food) != 0 && ant.target == to_food) {
        atomic_min(&claims[cell], id);
    } else if (ground[cell] == nest && ant.target == to_nest) {
        turn_back(&ant, to_food);
        if (atomic_inc(&delivered[0]) == UINT_MAX) {
            atomic_inc(&delivered[1]);
        }
    }
    ants[id] = ant;
}

/// Of the ants that stand on a cell with food, the one with the lowest number gets a crumb.
__kernel void hand_out_food(__global struct Ant* ants, __global uchar* ground, __global uint* claims,
                            uint strips) {
    const uint first = get_global_id(0) * strip;
    if (get_global_id(0) >= strips ||
        (*(__global ulong*)&ground[first] & full_food * 0x0101010101010101) == 0) {
        return;
    }
    for (uint cell = first; cell < first + strip; ++cell) {
        const uint winner = claims[cell];
        if (winner != NO_CLAIM) {
            struct Ant ant = ants[winner];
            turn_back(&ant, to_nest);
            ants[winner] = ant;
            --ground[cell];
            claims[cell] = NO_CLAIM;
        }
    }
}
