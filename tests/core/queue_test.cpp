#include "fixture.hpp"

#include <future>

namespace cleat::test {

using Queues = OnDevice;

TEST_F(Queues, BoundTheWorkInFlight) {
    constexpr int launches = 5000;
    const Kernel increment = basic_kernel(queue, "increment");
    const auto counter = queue.upload(std::array{0});
    const Gate gate{queue};
    std::atomic<int> enqueued = 0;
    const auto launching = std::async(std::launch::async, [&] {
        for (; enqueued < launches; ++enqueued) {
            queue.run(increment, 1, counter);
        }
    });
    launching.wait_for(std::chrono::milliseconds{500});
    EXPECT_LE(enqueued, 1024);
    gate.open();
    launching.wait();
    EXPECT_THAT(queue.download(counter), ElementsAre(launches));
}

TEST_F(Queues, OwnTheHostMemoryOfPendingTransfers) {
    const Buffer<int> buffer{queue, 1000};
    const Gate gate{queue};
    queue.write(buffer, counting(1000));
    (void)queue.start_download(buffer);
    Download<int> download = queue.start_download(buffer);
    // These take the place of whatever was freed too early.
    const std::vector<std::vector<int>> neighbours(8, std::vector<int>(1000, -1));
    EXPECT_FALSE(download.event().done());
    gate.open();
    EXPECT_EQ(std::move(download).get(), counting(1000));
    EXPECT_THAT(neighbours, Each(Each(-1)));
}

TEST_F(Queues, FinishCommandsThatWereStartedEarlier) {
    const auto counter = queue.upload(std::array{0});
    queue.run(basic_kernel(queue, "increment"), 1 << 20, counter);
    const Event started = queue.mark();
    queue.finish();
    EXPECT_TRUE(started.done());
}

// These two repeat, because a driver that updates events late does so only now and then.
TEST_F(Queues, LeaveEarlierEventsDoneAfterAFinish) {
    const Kernel increment = basic_kernel(queue, "increment");
    const auto counter = queue.upload(std::array{0});
    for (int round = 0; round < 300; ++round) {
        const Event launch = queue.submit(increment, 1, counter);
        queue.finish();
        ASSERT_TRUE(launch.done()) << "in round " << round;
    }
}

TEST_F(Queues, LeaveEarlierEventsDoneAfterAMark) {
    const Kernel increment = basic_kernel(queue, "increment");
    const auto counter = queue.upload(std::array{0});
    for (int round = 0; round < 300; ++round) {
        const Event launch = queue.submit(increment, 1, counter);
        queue.mark().wait();
        ASSERT_TRUE(launch.done()) << "in round " << round;
    }
}

TEST_F(Queues, ReleaseAnEventWithItsLastCopy) {
    const auto counter = queue.upload(std::array{0});
    std::optional<Event> event = queue.submit(basic_kernel(queue, "increment"), 1, counter);
    const detail::Owned<cl_event> raw = detail::retain(clRetainEvent, event->native());
    queue.finish();
    EXPECT_TRUE(event->done());
    const auto references = [&] {
        return detail::query<cl_uint>(clGetEventInfo, raw.get(), CL_EVENT_REFERENCE_COUNT);
    };
    const cl_uint before = references();
    event.reset();
    EXPECT_LT(references(), before);
}

TEST_F(Queues, ServeSeveralThreadsWithOneKernel) {
    constexpr int rounds = 1500;
    const Kernel add_to_each = basic_kernel(queue, "add_to_each");
    std::vector<std::future<std::vector<int>>> results;
    for (int amount = 1; amount <= 4; ++amount) {
        results.push_back(std::async(std::launch::async, [&, amount] {
            const Queue own = amount % 2 == 0 ? queue : Queue{queue.context()};
            const auto values = own.upload(std::array{0, 0});
            for (int round = 0; round < rounds; ++round) {
                own.run(add_to_each, 2, values, amount);
            }
            return own.download(values);
        }));
    }
    for (std::size_t index = 0; index < results.size(); ++index) {
        EXPECT_THAT(results[index].get(), Each(rounds * static_cast<int>(index + 1)));
    }
}

TEST(Threads, RunOneKernelOverGridsOfAnySizesAtOnce) {
    // Left to itself, PoCL before version 6 aborts on this.
    const auto count_up = [](int step) {
        const Queue queue{Device::best()};
        const Kernel increment = basic_kernel(queue, "increment");
        const auto counter = queue.upload(std::array{0});
        int expected = 0;
        for (int groups = step; groups <= 60 * step; groups += step) {
            for (int repeat = 0; repeat < 10; ++repeat, expected += 8 * groups) {
                queue.run(increment, Grid{8 * static_cast<std::uint64_t>(groups)}.in_groups_of(8), counter);
            }
        }
        EXPECT_THAT(queue.download(counter), ElementsAre(expected));
    };
    auto other = std::async(std::launch::async, count_up, 13);
    count_up(17);
    other.get();
}

TEST_F(Queues, LetSeveralThreadsAllocateAndTransfer) {
    const std::vector<int> values = counting(1 << 20);
    std::vector<std::future<bool>> results(8);
    std::ranges::generate(results, [&] {
        return std::async(std::launch::async, [&] {
            const Buffer<int> buffer{queue, values.size()};
            queue.finish();
            queue.write(buffer, values);
            return queue.download(buffer) == values;
        });
    });
    for (std::future<bool>& result : results) {
        EXPECT_TRUE(result.get());
    }
}

TEST_F(Queues, MayEndBeforeTheBuffersThatTheyUsed) {
    const Kernel add_to_each = basic_kernel(queue, "add_to_each");
    const Buffer<int> values{queue, 1 << 20};
    Queue{queue.context()}.write(values, std::vector<int>(values.size()));
    for (int round = 0; round < 3; ++round) {
        Queue{queue.context()}.run(add_to_each, values.size(), values, 1);
    }
    EXPECT_THAT(queue.download(values), Each(3));
}

TEST_F(Queues, WaitForEachOther) {
    const Queue second{queue.context()};
    const Kernel increment = basic_kernel(queue, "increment");
    const auto counter = queue.upload(std::array{0});
    const Gate gate{queue};
    second.wait_for(queue.submit(increment, 5, counter));
    Download<int> download = second.start_download(counter);
    gate.open();
    EXPECT_THAT(std::move(download).get(), ElementsAre(5));
}

TEST_F(Queues, TimeTheirEventsOnRequest) {
    const Queue timed{queue.context(), {.timing = true}};
    const Kernel increment = basic_kernel(queue, "increment");
    const auto counter = timed.upload(std::array{0});
    if (!times_commands(queue.device())) {
        EXPECT_THAT([&] { timed.submit(increment, 1, counter).duration(); }, fails_with("does not time"));
        return;
    }
    const auto start = std::chrono::steady_clock::now();
    const std::chrono::nanoseconds duration = timed.submit(increment, 1 << 16, counter).duration();
    EXPECT_LE(duration, std::chrono::steady_clock::now() - start);
    EXPECT_GT(duration.count(), 0);
    EXPECT_THAT([&] { queue.submit(increment, 1, counter).duration(); }, fails_with("{.timing = true}"));
}

} // namespace cleat::test
