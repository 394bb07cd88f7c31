#include "fixture.hpp"

namespace cleat::test {

using Grids = OnDevice;

TEST(Grid, RoundsUpToWholeGroups) {
    EXPECT_THAT(Grid(1000, 16).in_groups_of(64, 8).rounded_up().items(), ElementsAre(1024, 16, 1));
    int side = 48;
    EXPECT_THAT((Grid{side, side / 2}.items()), ElementsAre(48, 24, 1));
    EXPECT_THAT([&] { return Grid(side, side).in_groups_of(16); }, fails_with("2 dimensions", "(16, 16)"));
    EXPECT_THAT([&] { return Grid{-side}; }, fails_with("cannot be -48"));
    EXPECT_THAT(Grid{0}.in_groups_of(64).rounded_up().items(), ElementsAre(0, 1, 1));
}

TEST_F(Grids, ThatCannotRunAreExplained) {
    const Kernel increment = basic_kernel(queue, "increment");
    const auto counter = queue.upload(std::array{0});
    const auto launching = [&](Grid grid) { return [&, grid] { queue.run(increment, grid, counter); }; };
    const std::uint64_t most = queue.device().info().max_group_size;
    EXPECT_THAT(launching(Grid{1000}.in_groups_of(16)),
                fails_with("global size 1000 is not a multiple of group size 16"));
    EXPECT_THAT(launching(Grid{16}.in_groups_of(4, 4)), fails_with("not a multiple of group size 4 x 4"));
    EXPECT_THAT(launching(Grid{16}.in_groups_of(0)), fails_with("group size 0"));
    EXPECT_THAT(launching(Grid{2 * most}.in_groups_of(2 * most)), fails_with("'increment'", "group size"));
    EXPECT_THAT(launching(Grid(most / 2, 4).in_groups_of(most / 2, 4)), fails_with("work-items", "at most"));
    EXPECT_THAT(launching(static_cast<std::uint64_t>(-5)), fails_with("too large", "negative"));
    EXPECT_THAT(queue.download(counter), ElementsAre(0));
}

TEST_F(Grids, HaveOneToThreeDimensionsOrNoItems) {
    const Kernel increment = basic_kernel(queue, "increment");
    const auto counter = queue.upload(std::array{0});
    for (const Grid& grid : {Grid{7}, Grid{3, 10}, Grid{4, 5, 10}, Grid{0}, Grid{5, 0}}) {
        queue.run(increment, grid, counter);
    }
    EXPECT_THAT(queue.download(counter), ElementsAre(237));
}

TEST_F(Grids, TakeTheKernelsRequiredGroup) {
    const Kernel group_sizes = basic_kernel(queue, "group_sizes");
    const Buffer<int> sizes{queue, 32};
    queue.run(group_sizes, 32, sizes);
    EXPECT_THAT(queue.download(sizes), Each(8));
    EXPECT_THAT([&] { queue.run(group_sizes, Grid{32}.in_groups_of(16), sizes); },
                fails_with("reqd_work_group_size, 8"));
}

} // namespace cleat::test
