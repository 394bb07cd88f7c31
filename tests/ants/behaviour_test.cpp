// What a colony achieves.
#include "apps/ants/colony.hpp"
#include "devices.hpp"

namespace cleat::ants {
namespace {

std::uint64_t deliveries(const World& world, const ColonyOptions& options, std::uint64_t steps) {
    Colony colony{Queue{Device::best()}, world, options};
    colony.advance(steps);
    return colony.census().delivered;
}

TEST(Behaviour, TrailsAtLeastDoubleTheDeliveries) {
    const World world = World::built_in("meadow", 384, 216);
    const std::uint64_t without = deliveries(world, {.ants = 2000, .pheromones = false}, 3000);
    EXPECT_GT(without, 0);
    EXPECT_GE(deliveries(world, {.ants = 2000}, 3000), 2 * without);
}

TEST(Behaviour, TrailsLeadAroundAWallThinnerThanAnAntennaIsLong) {
    World world{160, 120};
    for (std::size_t y = 0; y < 90; ++y) {
        world.at(80, y) = wall;
    }
    for (std::size_t cell = 0; cell < 400; ++cell) {
        world.at(50 + cell % 5, 20 + cell / 5 % 5) = nest;
        world.at(90 + cell % 20, 12 + cell / 20) = full_food;
    }
    EXPECT_GE(deliveries(world, {.ants = 1000}, 3000),
              2 * deliveries(world, {.ants = 1000, .pheromones = false}, 3000));
}

TEST(Behaviour, MostColoniesSettleOnTheShortBranchOfADoubleBridge) {
    constexpr int width = 320;
    constexpr int height = 180;
    const Queue queue{Device::best()};
    const World world = World::built_in("bridge", width, height);
    int settled = 0;
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        Colony colony{queue, world, {.ants = 1000, .seed = seed}};
        colony.advance(2500);
        // The middle of each branch, equally long.
        int on_short = 0;
        int on_long = 0;
        for (const Ant& ant : queue.download(colony.ants())) {
            if (std::abs((ant.x >> cell_bits) - frame - width / 2) < width / 10) {
                ++((ant.y >> cell_bits) - frame < height / 2 ? on_short : on_long);
            }
        }
        settled += on_short >= 50 && on_short >= 4 * on_long ? 1 : 0;
    }
    EXPECT_GE(settled, 7);
}

} // namespace
} // namespace cleat::ants
