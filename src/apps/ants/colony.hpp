#pragma once

#include "apps/ants/world.hpp"

#include <cleat/queue.hpp>

#include <random>

namespace cleat::ants {

struct ColonyOptions {
    std::uint32_t ants = 20'000;
    std::uint64_t seed = 1;
    /// Without them, ants lay no trails and smell only food or a nest that is close by.
    bool pheromones = true;
};

/// Where the crumbs are. Only painting changes their total.
struct Census {
    std::uint64_t lying = 0;
    std::uint64_t carried = 0;
    std::uint64_t delivered = 0;
};

/// How fast scents weaken. Trails last longer and reach farther in a larger world.
struct Decay {
    std::uint16_t evaporation; ///< of a cell's scent, in each step
    std::uint16_t fading;      ///< of an ant's mark, in each step

    static Decay of(const World& world, const ColonyOptions& options);
};

/// Ants spread over the nest. Throws if the world has none.
std::vector<Ant> hatch(const World& world, std::uint32_t count, std::mt19937_64& random);

/// A line with round ends, in cells from the world's top left corner.
struct Stroke {
    std::array<float, 2> from{};
    std::array<float, 2> to{};
    float radius = 1;
    Ground paint = open_ground;
};

/// A colony that lives on a device. All memory is allocated here, once: a step only launches kernels.
class Colony {
public:
    Colony(const Queue& queue, const World& world, const ColonyOptions& options);

    /// Returns once the steps are under way.
    void advance(std::uint64_t steps);
    void paint(const Stroke& stroke);

    std::uint64_t steps() const { return steps_; }
    Census census() const;

    /// Identifies the ants, the ground and the scent, in 32 hexadecimal digits.
    std::string state_hash() const;

    const Queue& queue() const { return queue_; }
    std::array<std::int32_t, 2> size() const { return size_; }
    std::size_t stride() const { return stride_; }
    View<const Ant> ants() const { return ants_; }
    View<const std::uint8_t> ground() const { return ground_; }
    View<const std::uint32_t> scent() const { return scent_; }

private:
    Queue queue_;
    std::array<std::int32_t, 2> size_;
    std::size_t stride_;
    Decay decay_;
    std::mt19937_64 random_;
    std::uint64_t steps_ = 0;

    Buffer<Ant> ants_;
    Buffer<std::uint8_t> ground_;
    Buffer<std::uint32_t> scent_;
    Buffer<std::uint32_t> next_scent_;
    Buffer<std::uint32_t> claims_;    ///< for each cell, the lowest ant that wants a crumb from it
    Buffer<std::uint32_t> delivered_; ///< the low and the high word
    Buffer<std::array<std::uint32_t, 2>> census_parts_;

    Program program_;
    Kernel spread_scent_ = program_.kernel("spread_scent");
    Kernel move_ants_ = program_.kernel("move_ants");
    Kernel hand_out_food_ = program_.kernel("hand_out_food");
    Kernel count_food_ = program_.kernel("count_food");
    Kernel paint_stroke_ = program_.kernel("paint_stroke");
};

} // namespace cleat::ants
