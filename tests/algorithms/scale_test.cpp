// Many threads, much memory and more than 2^32 elements.
#include "algorithms/common/tuning.hpp"
#include "core/queue_state.hpp"
#include "devices.hpp"

#include <future>
#include <numeric>

namespace cleat::test {
namespace {

TEST(AlgorithmScratch, IsKeptForTheNextCallUntilABufferNeedsTheRoom) {
    const Queue queue{Context{Device::best(), {.memory_limit = 16'000}}};
    const auto handle_of = [&](std::uint64_t size) { return detail::Scratch{queue, size}.region().native(); };
    cl_mem first = handle_of(1000);
    EXPECT_EQ(handle_of(900), first);
    EXPECT_NE(handle_of(1001), first);
    EXPECT_EQ(queue.context().memory_in_use(), 1000U);
    const Buffer<std::byte> everything{queue, 16'000};
    EXPECT_EQ(queue.context().memory_in_use(), 16'000U);
}

TEST(AlgorithmScratch, KeepsItsContentsOnlyWhileNothingElseUsesIt) {
    const Queue queue{Device::best()};
    const auto finds = [&](std::uint64_t size, const std::string& wanted, const std::string& left) {
        detail::Scratch scratch{queue, size, wanted};
        scratch.leave_with(left);
        return scratch.is_filled();
    };
    EXPECT_FALSE(finds(100, "table", "table"));
    EXPECT_FALSE(finds(100, "", ""));
    EXPECT_FALSE(finds(90, "table", ""));
    EXPECT_FALSE(finds(100, "other", ""));
    EXPECT_TRUE(finds(100, "table", ""));
    EXPECT_FALSE(finds(100, "table", ""));
}

TEST(AlgorithmScratch, IsNotHandedOutWhileItsResultIsMapped) {
    const Queue queue{Device::best()};
    detail::ResultMapper& results = detail::Access::state(queue).results();
    const auto write_and_read = [&](std::uint8_t value) {
        const detail::Scratch scratch{queue, 1, detail::for_the_host};
        detail::Access::write(queue, scratch.region(), std::array{std::byte{value}});
        cl_int status = CL_SUCCESS;
        void* bytes = results.map(scratch.region(), true, nullptr, status);
        EXPECT_EQ(status == CL_SUCCESS ? *static_cast<std::uint8_t*>(bytes) : -1, value);
        results.release(scratch.region(), bytes);
        return scratch.region().native();
    };
    cl_mem first = write_and_read(1);
    cl_mem second = write_and_read(2);
    EXPECT_NE(second, first);
    EXPECT_EQ(write_and_read(3), first);
    EXPECT_EQ(write_and_read(4), second);
}

TEST(AlgorithmScratch, IsNotSharedBetweenThreadsOfOneQueue) {
    const Queue queue{Device::best()};
    const auto sorts_rightly = [&](std::uint32_t first) {
        std::vector<std::uint32_t> values(5000);
        std::ranges::generate(values, [&] { return first = first * 747'796'405U + 1; });
        const Buffer keys = queue.upload(values);
        for (int again = 0; again < 10; ++again) {
            sort(queue, keys);
        }
        std::ranges::sort(values);
        return queue.download(keys) == values;
    };
    std::future other = std::async(std::launch::async, sorts_rightly, 1);
    EXPECT_TRUE(sorts_rightly(2));
    EXPECT_TRUE(other.get());
}

TEST(AlgorithmOutputs, MayGoPastTheCaches) {
    const Queue queue{Device::best()};
    detail::Tuning tuning = detail::tuning_for(queue.device().info());
    tuning.streaming_size = tuning.streaming_size == UINT64_MAX ? UINT64_MAX : 0;
    const detail::TuningOverride always{tuning};

    const View<float> ones = Buffer<float>{queue, 40'001}.slice(1, 40'000);
    const View<float> counted = Buffer<float>{queue, 40'003}.slice(3, 40'000);
    fill(queue, ones, 1.0F);
    exclusive_scan(queue, ones, counted, 0.0F);
    std::vector<float> expected(counted.size());
    std::iota(expected.begin(), expected.end(), 0.0F);
    EXPECT_EQ(queue.download(counted), expected);

    // With no offset, an output starts at a cache line.
    for (const std::size_t offset : {0U, 1U}) {
        const View<float> narrow = Buffer<float>{queue, 40'001}.slice(offset, 40'000);
        const View<std::int64_t> wide = Buffer<std::int64_t>{queue, 40'001}.slice(offset, 40'000);
        iota(queue, narrow);
        iota(queue, wide);
        EXPECT_EQ(queue.download(narrow), expected);
        EXPECT_TRUE(std::ranges::equal(queue.download(wide), expected, {}, {},
                                       [](float whole) { return static_cast<std::int64_t>(whole); }));
    }
}

TEST(AlgorithmCounts, GoBeyond32Bits) {
    constexpr std::uint64_t count = (std::uint64_t{1} << 32) + 1000;
    const Queue queue{Device::best()};
    const DeviceInfo& device = queue.device().info();
    if (device.kind != DeviceKind::gpu || device.max_buffer < 4 * count || device.memory < 14 * count) {
        GTEST_SKIP() << "needs a GPU with 60 GB of memory";
    }
    const Buffer<std::uint32_t> array{queue, count};
    const Buffer<std::uint32_t> output{queue, count};
    const Buffer<std::uint64_t> bins{queue, 2};
    const auto last_of = [&](const auto& view) { return queue.download(view.slice(view.size() - 1, 1))[0]; };

    fill(queue, array, 1);
    transform(queue, array, array, "i == 4294967300UL ? 0 : x");
    EXPECT_EQ(argmin(queue, array), 4'294'967'300U);
    EXPECT_EQ(reduce(queue, array, 0, "a + b"), 999U);
    histogram(queue, array, bins, 0, 2);
    EXPECT_THAT(queue.download(bins), testing::ElementsAre(1, count - 1));
    EXPECT_EQ(copy_if(queue, array, output, "x != 0"), count - 1);
    inclusive_scan(queue, array, output);
    EXPECT_EQ(last_of(output), 999U);
    const Buffer<std::uint32_t> keys_and_totals{queue, 6};
    EXPECT_EQ(reduce_by_key(queue, array, array, keys_and_totals.slice(0, 3), keys_and_totals.slice(3, 3)),
              3U);
    EXPECT_THAT(queue.download(keys_and_totals), testing::ElementsAre(1, 0, 1, 4, 0, 995));

    // Every 32-bit number once, in a scrambled order, after 1000 more of the highest.
    transform(queue, array, array, "i < 1000 ? UINT_MAX : (uint)i * 2654435761U");
    sort(queue, array);
    EXPECT_EQ(copy_if(queue, array, output, "x != min(i, (ulong)UINT_MAX)"), 0U);
}

} // namespace
} // namespace cleat::test
