// What holds exactly: the rules, the food's total, the walls and the memory.
#include "apps/ants/artist.hpp"
#include "devices.hpp"
#include "reference.hpp"

#include <sys/resource.h>

#include <numeric>

namespace cleat::ants {
namespace {

std::uint64_t total(const Census& census) {
    return census.lying + census.carried + census.delivered;
}

class SmallColony : public testing::Test {
protected:
    Queue queue{Device::best()};
    World world = World::built_in("meadow", 131, 77);
};

TEST_F(SmallColony, FollowsTheReferenceBitForBit) {
    for (const bool pheromones : {true, false}) {
        const ColonyOptions options{.ants = 3001, .seed = 7, .pheromones = pheromones};
        Colony colony{queue, world, options};
        ReferenceColony reference{world, options};
        for (const std::uint64_t steps : {0U, 1U, 100U, 900U}) {
            colony.advance(steps);
            reference.advance(steps);
            ASSERT_TRUE(reference.matches(colony)) << "at step " << colony.steps();
        }
        EXPECT_GT(colony.census().delivered, 0);
    }
}

TEST_F(SmallColony, ConservesFoodWhileACrowdFightsOverTheLastCrumbs) {
    const std::uint64_t supply =
        full_food * static_cast<std::uint64_t>(std::ranges::count(world.cells(), full_food));
    Colony colony{queue, world, {.ants = 20'000}};
    while (colony.census().lying > supply / 2 && colony.steps() < 2000) {
        colony.advance(1);
        ASSERT_EQ(total(colony.census()), supply) << "at step " << colony.steps();
    }
    colony.advance(1000);
    EXPECT_EQ(total(colony.census()), supply);
    EXPECT_GT(colony.census().delivered, supply / 2);
}

TEST_F(SmallColony, NoAntCrossesAWallWhoseCellsTouchOnlyAtCorners) {
    World divided{64, 64};
    for (std::size_t i = 0; i < 64; ++i) {
        divided.at(i, i) = wall;
    }
    divided.at(40, 10) = nest;
    divided.at(30, 32) = full_food; // within smell of the ants
    EXPECT_FALSE(divided.has_food_within_reach());
    Colony colony{queue, divided, {.ants = 2000}};
    int closest = 64;
    for (int step = 0; step < 500; ++step) {
        colony.advance(1);
        for (const Ant& ant : queue.download(colony.ants())) {
            const int x = (ant.x >> cell_bits) - frame;
            const int y = (ant.y >> cell_bits) - frame;
            ASSERT_TRUE(y >= 0 && y < x && x < 64) << x << ", " << y;
            closest = std::min(closest, x - y);
        }
    }
    EXPECT_EQ(closest, 1);
}

TEST_F(SmallColony, MemoryStaysFlatOverAHundredThousandSteps) {
    const auto peak_kibibytes = [] {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        return usage.ru_maxrss;
    };
    Colony colony{queue, World::built_in("meadow", 32, 32), {.ants = 64}};
    colony.advance(5000);
    queue.finish();
    const std::uint64_t device_bytes = queue.context().memory_in_use();
    const long host_kibibytes = peak_kibibytes();
    colony.advance(100'000);
    queue.finish();
    EXPECT_EQ(queue.context().memory_in_use(), device_bytes);
    EXPECT_LT(peak_kibibytes() - host_kibibytes, 2048);
}

TEST_F(SmallColony, PaintSparesTheNestAndFoodSparesWalls) {
    Colony colony{queue, world, {.ants = 1}};
    const auto cells_of = [&](Ground kind) {
        return std::ranges::count(queue.download(colony.ground()), kind);
    };
    const auto cover_with = [&](Ground paint) { colony.paint({.radius = 1000, .paint = paint}); };
    const auto walls = cells_of(wall);
    const auto nests = cells_of(nest);
    cover_with(full_food);
    EXPECT_EQ(cells_of(open_ground), 0);
    EXPECT_EQ(cells_of(wall), walls);
    cover_with(open_ground);
    EXPECT_EQ(cells_of(nest), nests);
    EXPECT_EQ(cells_of(open_ground), 131L * 77 - nests);
    colony.paint({.from = {10.5F, 5.5F}, .to = {19.5F, 5.5F}, .radius = 1.1F, .paint = full_food});
    EXPECT_EQ(cells_of(full_food), 3 * 10 + 2);
}

TEST_F(SmallColony, APictureDependsOnNothingDrawnBefore) {
    Colony colony{queue, world, {.ants = 500}};
    colony.advance(50);
    Artist artist{colony};
    const Camera overview = Camera::overview(colony, {200, 100});
    const io::Image first = artist.draw(overview);
    EXPECT_FALSE(artist.draw({.size = overview.size, .centre = {0, 77}, .zoom = 40}) == first);
    EXPECT_FALSE(artist.draw({.size = overview.size, .centre = overview.centre, .zoom = 8}) == first);
    EXPECT_TRUE(artist.draw(overview) == first);
}

} // namespace
} // namespace cleat::ants
