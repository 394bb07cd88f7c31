// A cloud of soft spheres on a uniform grid. The only kernel is the physics: the forces between neighbours.
#include "forces.cl.hpp"
#include "grid.cl.hpp"

#include <cleat/cleat.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

using Float3 = cleat::Vector<float, 3>;

struct Particle {
    Float3 position;
    Float3 velocity;
};
CLEAT_STRUCT(Particle, position, velocity);

struct Push {
    Float3 force;
    float energy;
};
CLEAT_STRUCT(Push, force, energy);

struct Box {
    Float3 lowest;
    Float3 highest;
};
CLEAT_STRUCT(Box, lowest, highest);

namespace {

class Cloud {
public:
    Cloud(const cleat::Queue& queue, std::size_t count)
        : queue_{queue}, particles_{queue, count}, pushes_{queue, count}, starts_{queue, cells + 1} {
        cleat::assign(queue, particles_,
                      cleat::Lazy<Particle>{"(Particle){3 + 10 * (float3)(random_uniform(1, i), "
                                            "random_uniform(2, i), random_uniform(3, i)), (float3)0}"});
        find_forces();
    }

    /// One step of the leapfrog method.
    void advance(float time) {
        move("(Particle){p[i].position + dt * (p[i].velocity + dt / 2 * f[i].force), "
             "p[i].velocity + dt / 2 * f[i].force}",
             time);
        find_forces();
        move("(Particle){p[i].position, p[i].velocity + dt / 2 * f[i].force}", time);
    }

    double energy() const {
        return cleat::sum(queue_, lazy<float>("dot(p[i].velocity, p[i].velocity) / 2 + f[i].energy"));
    }

    Box bounding_box() const {
        const Box none{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
        return cleat::reduce(queue_, lazy<Box>("(Box){p[i].position, p[i].position}"), none,
                             "(Box){fmin(a.lowest, b.lowest), fmax(a.highest, b.highest)}");
    }

    std::vector<Particle> particles() const { return queue_.download(particles_); }

private:
    static constexpr std::size_t cells = std::size_t{16} * 16 * 16; // as in grid.cl

    template <typename T>
    cleat::Lazy<T> lazy(const char* text) const {
        return cleat::Lazy<T>{text}.with("p", particles_).with("f", pushes_).with_source(kernels::grid);
    }

    void move(const char* text, float time) {
        cleat::assign(queue_, particles_, lazy<Particle>(text).with("dt", time));
    }

    void find_forces() {
        const auto cell = lazy<std::uint32_t>("number_of(cell_at(p[i].position))");
        cleat::sort_by_key(queue_, cell, particles_);
        cleat::lower_bound(queue_, cell, cleat::Lazy<std::uint32_t>{"i"}, starts_);
        queue_.run(push_apart_, particles_.size(), particles_, starts_, pushes_);
    }

    cleat::Queue queue_;
    cleat::Buffer<Particle> particles_;
    cleat::Buffer<Push> pushes_;
    cleat::Buffer<std::uint32_t> starts_;
    cleat::Kernel push_apart_ =
        cleat::Program{
            queue_, (cleat::definition_of<Particle>() + cleat::definition_of<Push>()).append(kernels::forces)}
            .kernel("push_apart");
};

/// From all pairs, with no grid.
double energy_on_host(const std::vector<Particle>& particles) {
    double energy = 0;
    for (const Particle& one : particles) {
        energy += std::pow(std::hypot(one.velocity[0], one.velocity[1], one.velocity[2]), 2) / 2;
        for (const Particle* other = particles.data(); other != &one; ++other) {
            const double overlap =
                1 - std::hypot(one.position[0] - other->position[0], one.position[1] - other->position[1],
                               one.position[2] - other->position[2]);
            energy += overlap > 0 ? overlap * overlap / 2 : 0;
        }
    }
    return energy;
}

bool fits_tightly(const Box& box, const std::vector<Particle>& particles) {
    return std::ranges::all_of(std::array{0U, 1U, 2U}, [&](unsigned axis) {
        const auto along = [&](const Particle& particle) { return particle.position[axis]; };
        const auto [first, last] = std::ranges::minmax(particles, {}, along);
        return box.lowest[axis] == along(first) && box.highest[axis] == along(last);
    });
}

} // namespace

int main() try {
    Cloud cloud{cleat::Queue{cleat::Device::best()}, 2000};
    const double first_energy = cloud.energy();
    for (int step = 0; step < 20; ++step) {
        cloud.advance(0.05F);
    }
    const double energy = cloud.energy();
    const Box box = cloud.bounding_box();
    std::printf("energy %.3f at first and %.3f now; x from %.2f to %.2f\n", first_energy, energy,
                box.lowest[0], box.highest[0]);

    const std::vector particles = cloud.particles();
    const bool is_right = std::abs(energy / energy_on_host(particles) - 1) < 1e-5 &&
                          std::abs(energy / first_energy - 1) < 1e-2 && box.lowest[0] < 3 &&
                          fits_tightly(box, particles);
    return is_right ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
