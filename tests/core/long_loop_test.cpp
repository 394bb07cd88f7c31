#include "core/platforms.hpp"
#include "fixture.hpp"
#include "loops.cl.hpp"

namespace cleat::test {
namespace {

struct Effort {
    unsigned rounds;
    unsigned turns;
};

std::vector<unsigned> count_turns(const Queue& queue, const Kernel& kernel, Effort effort) {
    const auto counts = queue.upload(std::vector<unsigned>(3));
    queue.run(kernel, Grid{48}.in_groups_of(16), effort, queue.upload(std::array{1U}), Local<unsigned>{1},
              counts);
    return queue.download(counts);
}

} // namespace

TEST(LongLoops, MakeAllTheirTurnsOrFail) {
    const bool is_limited = detail::limits_loop_turns(Device::best().info());
    // Other devices run the guard too, and must pass it.
    const Queue queue{device_with([](DeviceInfo& info) { info.max_loop_turns = 65'535; })};
    const Kernel kernel = Program{queue, kernels::loops}.kernel("count_turns");
    for (const Effort effort : {Effort{1, 70'000}, Effort{300, 300}}) {
        const auto count = [&] { return count_turns(queue, kernel, effort); };
        if (is_limited) {
            EXPECT_THAT(count, fails_with("cut short the loops of kernel 'count_turns'", "65,535 turns"));
        } else {
            EXPECT_THAT(count(), Each(effort.rounds * effort.turns));
        }
    }
    EXPECT_THAT(count_turns(queue, kernel, {2, 30'000}), Each(60'000));
    EXPECT_THAT([&] { queue.run(kernel, 16); }, fails_with("'count_turns' takes 4 arguments"));
}

} // namespace cleat::test
