#include "grid.cl"

/// Soft spheres: two particles closer than 1 push each other apart like a spring. The particles of cell c are
/// those from starts[c] up to starts[c + 1].
__kernel void push_apart(__global const Particle* particles, __global const uint* starts,
                         __global Push* pushes) {
    const size_t own = get_global_id(0);
    const float3 position = particles[own].position;
    const int3 lowest = max(cell_at(position) - 1, 0);
    const int3 highest = min(cell_at(position) + 1, SIDE - 1);
    Push push = {(float3)0, 0};
    for (int z = lowest.z; z <= highest.z; ++z) {
        for (int y = lowest.y; y <= highest.y; ++y) {
            const uint end = starts[number_of((int3)(highest.x, y, z)) + 1];
            for (uint other = starts[number_of((int3)(lowest.x, y, z))]; other < end; ++other) {
                const float3 away = position - particles[other].position;
                const float overlap = 1 - length(away);
                if (other != own && overlap > 0) {
                    push.force += overlap * normalize(away);
                    push.energy += overlap * overlap / 4; // half of the pair's
                }
            }
        }
    }
    pushes[own] = push;
}
