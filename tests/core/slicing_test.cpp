#include "core/slicing.hpp"
#include "fixture.hpp"
#include "places.cl.hpp"

namespace cleat::test {

using namespace std::chrono_literals;
using SlicedLaunches = OnDevice;

TEST_F(SlicedLaunches, ShowEveryWorkItemTheWholeGrid) {
    const Kernel places = Program{queue, kernels::places}.kernel("places");
    for (const Grid& grid : {Grid{2404}.in_groups_of(4), Grid(92, 29).in_groups_of(4, 1),
                             Grid(28, 18, 11).in_groups_of(4, 2, 1)}) {
        const std::vector<unsigned> blank(22 * grid.items()[0] * grid.items()[1] * grid.items()[2], 99);
        const auto whole = queue.upload(blank);
        const auto sliced = queue.upload(blank);
        int pieces = 0;
        queue.run(places, grid, whole);
        queue.run_sliced({.budget = 1ns, .progress = [&](auto, auto) { return ++pieces > 0; }}, places, grid,
                         sliced);
        EXPECT_GT(pieces, 3);
        EXPECT_TRUE(queue.download(sliced) == queue.download(whole)) << grid.dimensions() << " dimensions";
    }
}

// A program with program-scope variables runs its whole launches in the twin too.
TEST_F(SlicedLaunches, HaveATwinThatAlsoRunsWholeLaunches) {
    const Kernel places = Program{queue, kernels::places}.kernel("places");
    const Kernel twin =
        detail::Access::kernel(detail::Access::state(places).program().sliced_twin()->kernel("places"));
    for (const Grid& grid : {Grid{24}.in_groups_of(4), Grid(12, 6, 5).in_groups_of(4, 2, 1)}) {
        const std::vector<unsigned> blank(22 * grid.items()[0] * grid.items()[1] * grid.items()[2], 99);
        const auto expected = queue.upload(blank);
        const auto got = queue.upload(blank);
        queue.run(places, grid, expected);
        queue.run(twin, grid, got);
        EXPECT_TRUE(queue.download(got) == queue.download(expected)) << grid.dimensions() << " dimensions";
    }
}

TEST_F(SlicedLaunches, ReportProgressAndCanBeCancelled) {
    constexpr int items = 1 << 18;
    const Kernel increment = basic_kernel(queue, "increment");
    const auto counter = queue.upload(std::array{0});
    std::vector<std::uint64_t> reports;
    const auto stop_at_second = [&](std::uint64_t done, std::uint64_t total) {
        EXPECT_EQ(total, items);
        reports.push_back(done);
        return reports.size() < 2;
    };
    EXPECT_THROW(queue.run_sliced({.progress = stop_at_second}, increment, items, counter), Cancelled);
    ASSERT_EQ(reports.size(), 2);
    EXPECT_LT(reports.back(), items);
    EXPECT_THAT(queue.download(counter), ElementsAre(reports.back()));
}

TEST(PieceSizes, GrowSlowlyAndShrinkAtOnce) {
    EXPECT_EQ(detail::next_piece_size(100, 1us, 200ms), 400);
    EXPECT_NEAR(static_cast<double>(detail::next_piece_size(100, 25ms, 200ms)), 200, 1);
    EXPECT_NEAR(static_cast<double>(detail::next_piece_size(100, 500ms, 200ms)), 10, 1);
    EXPECT_EQ(detail::next_piece_size(1, 10s, 200ms), 1);
}

} // namespace cleat::test
