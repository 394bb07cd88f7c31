#include "core/queue_state.hpp"
#include "devices.hpp"
#include "elementwise.cl.hpp"

#include <numeric>

namespace cleat::test {

/// The arrays take 2.8 MB, and the device may hold 600 kB. The parameter chooses the paths of a GPU.
class Streamed : public testing::TestWithParam<bool> {
public:
    static constexpr std::size_t count = 200'003;

    Streamed() {
        for (std::size_t index = 0; index < count; ++index) {
            xs[index] = static_cast<int>(index * 7919 % 10007);
            ys[index] = static_cast<std::int16_t>(index % 1000);
            expected[index] = 3 * xs[index] + ys[index] + static_cast<std::int64_t>(index);
        }
    }

    /// Gives the first `length` of xs, a few at a time.
    Stream<int> trickle(std::size_t length) const {
        return Stream<int>{[rest = std::span{xs}.first(length)](std::span<int> room) mutable {
            const std::size_t size = std::min({room.size(), rest.size(), std::size_t{777}});
            std::copy_n(rest.begin(), size, room.begin());
            rest = rest.subspan(size);
            return size;
        }};
    }

    const Device device = GetParam() ? as_gpu() : Device::best();
    const Queue queue{Context{device, {.memory_limit = 600'000}}};
    const Program program{queue, kernels::elementwise};
    const Kernel weigh = program.kernel("weigh");
    std::vector<int> xs = std::vector<int>(count);
    std::vector<std::int16_t> ys = std::vector<std::int16_t>(count);
    std::vector<std::int64_t> expected = std::vector<std::int64_t>(count);
    std::vector<std::int64_t> results = std::vector<std::int64_t>(count, -1);
};

INSTANTIATE_TEST_SUITE_P(AsGpu, Streamed, testing::Bool());

TEST_P(Streamed, KernelsRunOverArraysLargerThanTheDevice) {
    int pieces = 0;
    run_streamed(queue, weigh, {Stream{xs}, Stream{ys}, Sink{results}, 3, Piece::first},
                 {.progress = [&](auto, auto) { return ++pieces > 0; }});
    EXPECT_TRUE(results == expected);
    EXPECT_GT(pieces, 4);
    EXPECT_EQ(Buffer<char>(queue, 600'000).size(), 600'000) << "what is kept for the next job gives way";
}

TEST_P(Streamed, TemporariesAreKeptAlive) {
    std::optional<Stream<int>> first{Stream{std::vector<int>(xs)}};
    const Stream<int> copy = *first;
    first.reset();
    // These take the place of whatever was freed too early.
    const std::vector<std::vector<int>> neighbours(4, std::vector<int>(count, -1));
    run_streamed(queue, weigh, {copy, Stream{ys}, Sink{results}, 3, Piece::first});
    EXPECT_TRUE(results == expected);
    EXPECT_EQ(detail::source_of(Stream{xs}).memory.data(), std::as_bytes(std::span{xs}).data())
        << "others are not copied";
}

TEST_P(Streamed, LanesSliceAsTheirTeamSays) {
    const auto build = [](const Queue& lane) {
        EXPECT_TRUE(detail::Access::state(lane).slices_long_launches());
        return Program{lane, kernels::elementwise}.kernel("weigh");
    };
    const Team team{{device}, {.memory_limit = 600'000, .queue = {.slice_long_launches = true}}};
    run_streamed(team, build, {Stream{xs}, Stream{ys}, Sink{results}, 3, Piece::first});
    EXPECT_TRUE(results == expected);
}

TEST_P(Streamed, ElementsMayComeFromAndGoToFunctions) {
    const Stream<std::int16_t> anywhere{count, [&](std::uint64_t first, std::span<std::int16_t> room) {
                                            std::copy_n(&ys[first], room.size(), room.begin());
                                        }};
    const Sink<std::int64_t> sink{[&](std::uint64_t first, std::span<const std::int64_t> done) {
        std::ranges::copy(done, &results[first]);
    }};
    run_streamed(queue, weigh, {Stream{xs}, anywhere, sink, 3, Piece::first});
    EXPECT_TRUE(std::exchange(results, std::vector<std::int64_t>(count)) == expected);
    run_streamed(queue, weigh, {trickle(count), anywhere, sink, 3, Piece::first});
    EXPECT_TRUE(results == expected);
}

TEST_P(Streamed, ArraysChangeInPlaceOnOneDeviceOrSeveral) {
    const std::vector<int> before = xs;
    run_streamed(queue, program.kernel("negate"), {Sink<int>::in_place(xs), Piece::size});
    EXPECT_TRUE(std::ranges::equal(xs, before, {}, std::negate{}));
    const auto build = [](const Queue& own) { return Program{own, kernels::elementwise}.kernel("negate"); };
    run_streamed(Team{{device, as_gpu()}, {.memory_limit = 300'000}}, build,
                 {Sink<int>::in_place(xs), Piece::size});
    EXPECT_TRUE(xs == before);
}

TEST_P(Streamed, OutputsMayOutnumberInputsAndComeFirst) {
    const std::vector<int> before = xs;
    std::vector<std::int16_t> lows(count);
    run_streamed(queue, program.kernel("spread"),
                 {Sink{results}, Stream{ys}, Sink<int>::in_place(xs), Sink{lows}});
    for (std::size_t index = 0; index < count; ++index) {
        ASSERT_EQ(results[index], 2 * before[index]) << index;
        ASSERT_EQ(lows[index], before[index] % 100) << index;
        ASSERT_EQ(xs[index], before[index] + ys[index]) << index;
    }
}

TEST_P(Streamed, MistakesAreNamed) {
    const Stream<int> shorter{std::span{xs}.first(count - 1)};
    EXPECT_THAT(
        [&] {
            run_streamed(queue, weigh, {shorter, Stream{ys}, Sink{results}, 3, Piece::first});
        },
        fails_with("200,002", "200,003"));
    EXPECT_THAT(
        [&] {
            run_streamed(queue, weigh, {trickle(5), Stream{ys}, Sink{results}, 3, Piece::first});
        },
        fails_with("one has 5 elements"));
    EXPECT_THAT(
        [&] {
            run_streamed(queue, weigh, {Stream{ys}, Stream{ys}, Sink{results}, 3, Piece::first});
        },
        fails_with("int* x", "buffer of short"));
    EXPECT_THAT(
        [&] {
            run_streamed(queue, weigh, {Stream{xs}, Stream{ys}, Stream{results}, 3, Piece::first});
        },
        fails_with("no Sink"));
    EXPECT_THAT(
        [&] {
            run_streamed(queue, weigh, {Stream{xs}, Stream{ys}, Sink{xs}, 3, Piece::first});
        },
        fails_with("overlaps", "in_place"));
}

TEST_P(Streamed, AFailingReaderIsNotBlamedOnADevice) {
    const Stream<int> unreadable{count, [](std::uint64_t, std::span<int>) { throw Error{"bad sector"}; }};
    const Team team{{device, device}, {.warn = [](const std::string& text) { ADD_FAILURE() << text; }}};
    const auto build = [](const Queue& own) { return Program{own, kernels::elementwise}.kernel("weigh"); };
    EXPECT_THAT(
        [&] {
            run_streamed(team, build, {unreadable, Stream{ys}, Sink{results}, 3, Piece::first});
        },
        fails_with("bad sector"));
}

} // namespace cleat::test
