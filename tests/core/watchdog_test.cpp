#include "core/context_state.hpp"
#include "core/kernel_state.hpp"
#include "fixture.hpp"

#include <future>

namespace cleat::test {

class Watchdogs : public testing::Test {
public:
    static constexpr std::uint64_t count = 1 << 14;

    /// Only the sliced build has the macro. `turns` is in a buffer, where the library cannot see it.
    static Kernel probe(const Queue& on) {
        return Program{on, R"(
            __kernel void probe(__global uint* out, __global const uint* turns, int unused) {
                uint value = get_global_id(0);
                for (uint turn = 0; turn < *turns; ++turn) {
                    value = (value ^ value >> 15) * 747796405u + 1;
                }
                value &= ~1u;
            #ifdef get_global_linear_id
                value |= 1;
            #endif
                out[get_global_id(0)] = value;
            })"}
            .kernel("probe");
    }

    static bool is_sliced(const Queue& on, std::uint64_t items = count, int integer = 1, unsigned turns = 0) {
        const Buffer<unsigned> out{on, items};
        on.run(probe(on), Grid{items}.in_groups_of(8), out, on.upload(std::array{turns}), integer);
        return on.download(out).back() % 2 == 1;
    }

    /// On a busy machine, a short launch may seem slow now and then.
    static bool comes_to_run_whole(const Queue& on) {
        for (int launch = 0; launch < 100; ++launch) {
            if (!is_sliced(on)) {
                return true;
            }
        }
        return false;
    }

    const Device watched = device_with([](DeviceInfo& info) { info.has_watchdog = true; });
    const Queue queue{watched, {.timing = true}};
};

TEST_F(Watchdogs, SliceAFirstLaunchAndOneThatHasGrown) {
    EXPECT_FALSE(is_sliced(queue, 8)) << "one group cannot be cut";
    EXPECT_TRUE(is_sliced(queue));
    EXPECT_TRUE(comes_to_run_whole(queue));
    EXPECT_TRUE(is_sliced(queue, 5 * count));
    EXPECT_TRUE(is_sliced(queue, count, 5));
}

TEST_F(Watchdogs, GiveASlicedLaunchOneEvent) {
    const auto values = queue.upload(std::vector<int>(100'003, 1));
    const Event event = queue.submit(basic_kernel(queue, "add_to_each"), values.size(), values, 2);
    EXPECT_TRUE(event.done());
    if (times_commands(queue.device())) {
        EXPECT_GT(event.duration().count(), 0);
    }
    EXPECT_THAT(queue.download(values), Each(3));
}

TEST_F(Watchdogs, DoNotMakeAShortLaunchWait) {
    const Kernel add_to_each = basic_kernel(queue, "add_to_each");
    const auto values = queue.upload(std::vector<int>(1 << 18));
    const int amount = 1;
    detail::Access::state(add_to_each)
        .history(detail::Access::state(queue.context()).histories())
        ->record({values.size(), std::array{detail::argument_of(amount)}}, {},
                 detail::LaunchHistory::Plan::slice);

    const Gate gate{queue};
    auto launching = std::async(std::launch::async, [&] {
        for (int launch = 1; launch < 20; ++launch) {
            queue.run(add_to_each, values.size(), values, amount);
        }
        return queue.submit(add_to_each, values.size(), values, amount).done();
    });
    EXPECT_EQ(launching.wait_for(std::chrono::minutes{1}), std::future_status::ready);
    gate.open();
    EXPECT_FALSE(launching.get());
    EXPECT_THAT(queue.download(values), Each(20));
}

TEST_F(Watchdogs, SliceAKernelThatItsDataHaveMadeSlow) {
    if (detail::is_rusticl(queue.device().info())) {
        GTEST_SKIP() << "rusticl cuts long loops short, or hides that a launch is slow";
    }
    const Queue untimed{watched};
    ASSERT_TRUE(comes_to_run_whole(untimed));
    // The launches grow until one is slow, or until the device would be busy for a minute.
    bool sliced = false;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
    for (unsigned turns = 16; !sliced && turns != 0 && std::chrono::steady_clock::now() < deadline;
         turns *= 2) {
        sliced = is_sliced(untimed, count, 1, turns);
    }
    EXPECT_TRUE(sliced);
    EXPECT_TRUE(comes_to_run_whole(untimed));
}

TEST_F(Watchdogs, CanBeIgnoredOrAssumed) {
    const Device unwatched = device_with([](DeviceInfo& info) { info.has_watchdog = false; });
    EXPECT_FALSE(is_sliced(Queue{unwatched}));
    EXPECT_FALSE(is_sliced(Queue{watched, {.slice_long_launches = false}}));
    EXPECT_TRUE(is_sliced(Queue{unwatched, {.slice_long_launches = true}}));
}

} // namespace cleat::test
