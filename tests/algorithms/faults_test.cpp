// What only the device can find wrong, and which wait throws it.
#include "core/queue_state.hpp"
#include "samples.hpp"

#include <thread>

namespace cleat::test {
namespace {

using testing::ElementsAre;

class StrayIndexes : public OnPath {};
ON_ALL_PATHS(StrayIndexes);

TEST_P(StrayIndexes, AreReportedByEachAlgorithm) {
    constexpr std::size_t size = 40'000;
    const Buffer table = queue().upload(std::vector{1, 1, 1});
    const Buffer<int> out{queue(), size};
    const Buffer<int> other{queue(), size};
    const Buffer<std::uint64_t> counts{queue(), 4};
    const Lazy<int> halves{3, "i * 20000"};
    const auto bad = Lazy<int>{size, "table[i == 33333 ? 1L << 40 : i % 3]"}.with("table", table);
    const std::vector<std::function<void()>> chained{
        [&] { inclusive_scan(queue(), bad, out); }, [&] { std::ignore = unique(queue(), bad, out); },
        [&] { std::ignore = run_lengths(queue(), bad, out, other); },
        [&] { reduce_segments(queue(), bad, halves, out.slice(0, 2), 0); }};
    const std::vector<std::function<void()>> others{
        [&] { assign(queue(), out, bad); },
        [&] { std::ignore = reduce(queue(), bad, 0, "a + b"); },
        [&] { std::ignore = argmax(queue(), bad); },
        [&] { std::ignore = count_if(queue(), bad, "x"); },
        [&] { std::ignore = sum(queue(), bad); },
        [&] { std::ignore = nth_element(queue(), bad, 0); },
        [&] { histogram(queue(), bad, counts, 0, 4); },
        [&] { scatter(queue(), bad, Lazy<int>{"i"}, out); },
        [&] { lower_bound(queue(), table, bad, out); },
        [&] { merge_by_key(queue(), Lazy<int>{"i"}, bad, View<int>{}, View<int>{}, out, other); }};
    for (const auto* calls : {&chained, &others}) {
        for (std::size_t call = 0;
             call < calls->size() && (calls == &chained || GetParam() != Path::look_back); ++call) {
            const auto call_and_wait = [&] {
                calls->at(call)();
                queue().finish();
            };
            EXPECT_THAT(call_and_wait,
                        fails_with("'table' was read at index 1,099,511,627,776, but its size is 3"))
                << call;
        }
    }
}

class DeferredFaults : public testing::Test {
protected:
    void read_at(int index) const { gather(queue, three, queue.upload(std::vector{0, index}), two); }

    static auto names_the_index() {
        return fails_with("gather: ", "'source' was read at index -1, but its size is 3");
    }

    Queue queue{Device::best()};
    Buffer<int> three = queue.upload(std::vector{7, 8, 9});
    Buffer<int> two{queue, 2};
};

TEST_F(DeferredFaults, AreThrownOnceByAnyKindOfWait) {
    const Kernel idle = Program{queue, "__kernel void idle(int unused) {}"}.kernel("idle");
    const std::vector<std::function<void()>> waits{[&] { queue.finish(); },
                                                   [&] { std::ignore = queue.download(two); },
                                                   [&] { std::ignore = queue.map(two); },
                                                   [&] { std::ignore = queue.start_download(two).get(); },
                                                   [&] { std::ignore = minimum(queue, three); },
                                                   [&] { queue.mark().wait(); },
                                                   [&] { queue.submit(idle, 1, 0).wait(); },
                                                   [&] { queue.run_sliced({}, idle, 1, 0); },
                                                   [&] {
                                                       for (const Event event = queue.mark();
                                                            !event.done();) {
                                                           std::this_thread::yield();
                                                       }
                                                   }};
    for (std::size_t wait = 0; wait < waits.size(); ++wait) {
        read_at(-1);
        EXPECT_THAT(waits[wait], names_the_index()) << wait;
        EXPECT_THAT(queue.download(two), ElementsAre(7, 0));
    }
}

TEST_F(DeferredFaults, BelongToTheirQueueAndTheirTime) {
    read_at(2);
    const Event before = queue.mark();
    read_at(-1);
    for (int unwatched = 0; unwatched < 40; ++unwatched) {
        std::ignore = queue.mark();
        read_at(unwatched % 2 == 0 ? 1 : 5);
    }
    before.wait();
    Queue{queue.context()}.finish();
    EXPECT_THAT([&] { queue.finish(); }, names_the_index());
    queue.finish();
}

TEST_F(DeferredFaults, SpoilEveryDownloadThatStartedAfterThem) {
    read_at(-1);
    Download first = queue.start_download(two);
    read_at(9);
    Download second = queue.start_download(two);
    EXPECT_THAT([&] { return std::move(second).get(); }, names_the_index());
    EXPECT_THAT([&] { return std::move(first).get(); }, names_the_index());
    queue.finish();
}

TEST_F(DeferredFaults, ReachTheirThreadAlsoIfAnotherWaitsFirst) {
    read_at(-1);
    std::jthread{[&] {
        EXPECT_THAT([&] { queue.finish(); }, names_the_index());
        queue.finish();
    }}.join();
    EXPECT_THAT([&] { return queue.download(two); }, names_the_index());
    queue.finish();
}

TEST_F(DeferredFaults, OutlastAWaitThatFails) {
    read_at(-1);
    detail::FaultWatch& faults = detail::Access::state(queue).faults();
    EXPECT_THAT([&] { faults.verify_after([] { throw Error{"the wait failed"}; }); },
                fails_with("the wait failed"));
    EXPECT_THAT([&] { queue.finish(); }, names_the_index());
    queue.finish();
}

TEST_F(DeferredFaults, ReachOtherThreadsWhileTheirOwnWaits) {
    read_at(-1);
    const auto wait_beside_another_thread = [&] {
        std::jthread{[&] {
            EXPECT_THAT([&] { return queue.start_download(two).get(); }, names_the_index());
        }}.join();
    };
    EXPECT_THAT([&] { detail::Access::state(queue).faults().verify_after(wait_beside_another_thread); },
                names_the_index());
    queue.finish();
}

TEST_F(DeferredFaults, NeedNoMoreMemoryAsCallsGoOn) {
    const auto memory_after_calls = [&] {
        for (int call = 0; call < 20; ++call) {
            read_at(1);
            EXPECT_EQ(minimum(queue, two), 7);
            read_at(2);
            queue.finish();
        }
        return queue.context().memory_in_use();
    };
    const std::uint64_t early = memory_after_calls();
    EXPECT_EQ(memory_after_calls(), early);
}

TEST_F(DeferredFaults, PassToAQueueThatWaitsForThem) {
    const Queue other{queue.context()};
    read_at(-1);
    other.wait_for(queue.mark());
    EXPECT_THAT([&] { return other.download(two); }, names_the_index());
    other.finish();
    EXPECT_THAT([&] { queue.finish(); }, names_the_index());
}

TEST_F(DeferredFaults, DoNotStopALaterSortHalfway) {
    std::vector<std::uint32_t> falling(40'000);
    std::iota(falling.rbegin(), falling.rend(), 0);
    const Buffer keys = queue.upload(falling);
    read_at(-1);
    sort_segments(queue, keys, queue.upload(std::vector{0, 40'000}));
    EXPECT_THAT([&] { queue.finish(); }, names_the_index());
    EXPECT_THAT(queue.download(keys), testing::ElementsAreArray(falling.rbegin(), falling.rend()));
}

TEST_F(DeferredFaults, AreWarnedOfIfNobodyWaits) {
    testing::internal::CaptureStderr();
    gather(Queue{queue.context()}, View<int>{}, Lazy<int>{"i"}, two);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("but its size is 0"));
}

TEST_F(DeferredFaults, LeaveAScatterInsideItsOutput) {
    const Guarded<int> output{queue, std::vector{0, 0}, 4};
    scatter(queue, three, queue.upload(std::vector<std::int8_t>{1, -1, 0}), output.view());
    EXPECT_THAT([&] { queue.finish(); },
                fails_with("scatter: an index is -1, but the size of 'output' is 2"));
    EXPECT_TRUE(output.holds({9, 7}));
}

TEST_F(DeferredFaults, KeepTheUsersTextAsItIs) {
    assign(queue, two, Lazy<int>{"(int){t[i + 2]}"}.with("t", three));
    EXPECT_THAT([&] { queue.finish(); }, fails_with("assign: in '(int){t[i + 2]}', 't' was read at index 3"));
}

} // namespace
} // namespace cleat::test
