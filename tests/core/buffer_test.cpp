#include "fixture.hpp"

namespace cleat::test {

using Buffers = OnDevice;

TEST(Allocation, OverTheBufferLimitGivesBothSizes) {
    const Queue queue{device_with([](DeviceInfo& info) { info.max_buffer = 3ULL << 29; })};
    EXPECT_THAT([&] { Buffer<double>(queue, 1'024'000'000); },
                fails_with("cannot allocate 7.63 GiB", "at most 1.50 GiB", "Stream"));
    EXPECT_THAT([&] { Buffer<char>(queue, (3ULL << 29) + 1); },
                fails_with("1,610,612,737 bytes", "1,610,612,736 bytes"));
    EXPECT_THAT([&] { Buffer<double>(queue, 1ULL << 61); }, fails_with("elements of 8 bytes"));
}

TEST(Allocation, IsCountedAgainstTheMemoryLimitUntilTheLastViewEnds) {
    const Queue queue{Context{Device::best(), {.memory_limit = 1000}}};
    View<char> view = Buffer<char>{queue, 600}.slice(0, 1);
    EXPECT_THAT([&] { Buffer<char>(queue, 500); },
                fails_with("500 bytes", "limit is 1,000 bytes", "600 bytes in use"));
    view = {};
    EXPECT_EQ(queue.context().memory_in_use(), 0);
    EXPECT_EQ(Buffer<char>(queue, 1000).size(), 1000);
}

TEST(Transfers, KeepEveryElementOnEveryPath) {
    constexpr std::size_t block = (4 << 20) / sizeof(int);
    for (const Device& device : {Device::best(), as_gpu()}) {
        const Queue queue{device};
        for (const std::size_t count :
             {std::size_t{0}, std::size_t{1}, block / 8, block - 1, block, 3 * block + 1}) {
            const Buffer<int> buffer{queue, count + 3};
            std::vector<int> values = counting(count);
            queue.write(buffer.slice(3, count), values);
            values.assign(count, -1); // the transfer may still be pending
            EXPECT_TRUE(queue.download(buffer.slice(3, count)) == counting(count)) << count;
        }
    }
}

TEST_F(Buffers, RefuseRangesAndSizesThatDoNotFit) {
    const auto buffer = queue.upload(counting(10));
    std::vector<int> room(11);
    EXPECT_THAT([&] { buffer.slice(8, 3); }, fails_with("3 elements from index 8", "has 10"));
    EXPECT_THAT([&] { buffer.slice(1, UINT64_MAX); }, fails_with("from index 1"));
    EXPECT_THAT([&] { queue.write(buffer, room); }, fails_with("write 11 elements into room for 10"));
    EXPECT_THAT([&] { queue.read(buffer, room); }, fails_with("read 10 elements into room for 11"));
    EXPECT_THAT([&] { buffer.slice(0, 3).as<double>(); }, fails_with("12 bytes", "elements of 8 bytes"));
}

TEST_F(Buffers, CopyUnlessTheyOverlap) {
    const auto buffer = queue.upload(counting(6));
    queue.copy(buffer.slice(0, 3), buffer.slice(3, 3));
    EXPECT_THAT(queue.download(buffer), ElementsAre(0, 1, 2, 0, 1, 2));
    EXPECT_THAT([&] { queue.copy(buffer.slice(2, 3), buffer.slice(0, 3)); }, fails_with("overlap"));
}

TEST_F(Buffers, AreEmptyOnceMovedFrom) {
    std::array<Buffer<int>, 2> buffers{queue.upload(counting(3))};
    buffers[1] = std::move(buffers[0]);
    EXPECT_TRUE(buffers[0].empty());
    EXPECT_THAT(queue.download(buffers[1]), ElementsAre(0, 1, 2));
}

TEST_F(Buffers, CannotBeRacedWithWhileMapped) {
    const Kernel copy_each = basic_kernel(queue, "copy_each");
    const auto buffer = queue.upload(counting(3));
    const Buffer<int> copy{queue, 3};
    {
        const Mapping<int> mapped = queue.map(buffer.slice(1, 2));
        EXPECT_THAT(std::vector(mapped.begin(), mapped.end()), ElementsAre(1, 2));
        mapped[1] = 9;
        EXPECT_THAT([&] { queue.run(copy_each, 3, buffer, copy); },
                    fails_with("'__global const int* in'", "is mapped"));
    }
    const Mapping<const int> readable = queue.map<const int>(buffer);
    queue.run(copy_each, 3, buffer, copy);
    EXPECT_THAT(queue.download(copy), ElementsAre(0, 1, 9));
    EXPECT_THAT([&] { queue.copy(copy, buffer); }, fails_with("is mapped"));
}

} // namespace cleat::test
