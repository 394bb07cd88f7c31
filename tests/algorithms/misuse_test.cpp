#include "devices.hpp"

#include <numeric>

namespace cleat::test {
namespace {

class AlgorithmMisuse : public testing::Test {
protected:
    Queue queue{Device::best()};
    Buffer<int> ten = queue.upload(std::vector{9, 8, 7, 6, 5, 4, 3, 2, 1, 0});
    Buffer<int> nine{queue, 9};
};

TEST_F(AlgorithmMisuse, SizesThatDiffer) {
    EXPECT_THAT([&] { transform(queue, ten, nine, "x"); },
                fails_with("transform: 'x' has 10 elements, but 'output' has 9", "slice()"));
    EXPECT_THAT([&] { transform(queue, ten, nine, ten, "x"); }, fails_with("'y' has 9 elements"));
    EXPECT_THAT([&] { inclusive_scan(queue, ten, nine); }, fails_with("inclusive_scan: 'input' has 10"));
    EXPECT_THAT([&] { sort_by_key(queue, ten, nine); }, fails_with("'keys' has 10", "'values' has 9"));
    EXPECT_THAT([&] { return reduce_by_key(queue, ten, nine, nine, nine); }, fails_with("'values' has 9"));
    EXPECT_THAT([&] { return reduce_by_key(queue, ten, ten, nine, ten); }, fails_with("'totals' has 10"));
}

TEST_F(AlgorithmMisuse, ArraysThatOverlap) {
    const View<int> front = ten.slice(0, 6);
    const View<int> back = ten.slice(4, 6);
    EXPECT_THAT([&] { transform(queue, front, back, "x"); }, fails_with("overlap", "bytes 16 to 23"));
    EXPECT_THAT([&] { exclusive_scan(queue, front, back, 0); }, fails_with("'output' and 'input' overlap"));
    EXPECT_THAT([&] { return copy_if(queue, ten, ten, "x"); }, fails_with("copy_if", "overlap"));
    EXPECT_THAT([&] { sort_by_key(queue, ten, ten); }, fails_with("'keys' and 'values' overlap"));
    EXPECT_THAT([&] { histogram(queue, ten, ten.as<std::uint64_t>(), 0, 5); }, fails_with("overlap"));
    EXPECT_THAT([&] { return reduce_by_key(queue, ten, ten, nine, nine); }, fails_with("overlap"));

    transform(queue, ten.slice(0, 5), ten.slice(5, 5), "-x");
    EXPECT_THAT(queue.download(ten), testing::ElementsAre(9, 8, 7, 6, 5, -9, -8, -7, -6, -5));
}

TEST_F(AlgorithmMisuse, ExpressionsThatDoNotBuild) {
    EXPECT_THAT([&] { transform(queue, ten, ten, Expression{"x + gian"}.with("gain", 1.0F)); },
                fails_with("transform: with the expression 'x + gian'", "undeclared identifier 'gian'",
                           "it can use int x, ulong i, float gain"));
    EXPECT_THAT([&] { return copy_if(queue, ten, nine, "x = 3"); }, fails_with("'x = 3'", "does not build"));
    EXPECT_THAT([&] { return reduce(queue, ten, 0, "a + b;"); }, fails_with("no semicolon", "int a, int b"));
}

TEST_F(AlgorithmMisuse, NoElementsOrNoBins) {
    EXPECT_THAT([&] { return minimum(queue, View<float>{}); }, fails_with("an empty view has no minimum"));
    EXPECT_THAT([&] { histogram(queue, ten, {}, 0, 5); }, fails_with("'counts' has 0 elements"));
    const Buffer<std::uint64_t> counts{queue, 4};
    EXPECT_THAT([&] { histogram(queue, ten, counts, 5, -5); }, fails_with("from 5 to -5"));
    EXPECT_THAT([&] { histogram(queue, ten.as<float>(), counts, 0, NAN); }, fails_with("from 0 to nan"));
}

TEST_F(AlgorithmMisuse, BuffersThatTheQueueCannotUse) {
    EXPECT_THAT([&] { sort(Queue{Device::best()}, ten); }, fails_with("sort", "another context"));
    const Mapping mapped = queue.map(View<const int>{ten});
    EXPECT_THAT([&] { fill(queue, ten, 0); }, fails_with("fill", "is mapped"));
}

TEST_F(AlgorithmMisuse, DoublesOnADeviceWithoutThem) {
    const Queue plain{device_with([](DeviceInfo& info) { info.has_doubles = false; })};
    const Buffer doubles = plain.upload(std::vector{2.0, 3.0, 1.0});
    const View<float> floats = doubles.as<float>();
    EXPECT_THAT([&] { inclusive_scan(plain, doubles, doubles); },
                fails_with("inclusive_scan", "doubles", "use float"));
    EXPECT_THAT([&] { transform(plain, floats, floats, Expression{"x * k"}.with("k", 0.5)); },
                fails_with("doubles"));
    EXPECT_EQ(maximum(plain, doubles), 3.0);
}

TEST_F(AlgorithmMisuse, TooLittleMemoryLeavesTheKeysAsTheyWere) {
    const Queue tight{Context{Device::best(), {.memory_limit = 60'000}}};
    std::vector<int> values(10'000);
    std::iota(values.rbegin(), values.rend(), 0);
    const Buffer keys = tight.upload(values);
    EXPECT_THAT([&] { sort(tight, keys); },
                fails_with("sort needs temporary memory", "40,000 bytes", "60,000"));
    EXPECT_EQ(tight.download(keys), values);
}

TEST_F(AlgorithmMisuse, TooLittleMemoryLeavesTheCountsAsTheyWere) {
    const std::vector<std::uint64_t> earlier(20'000, 7);
    const Queue tight{Context{Device::best(), {.memory_limit = 161'000}}};
    const Buffer counts = tight.upload(earlier);
    const Buffer input = tight.upload(std::vector{1, 2, 3});
    EXPECT_THAT([&] { histogram(tight, input, counts, 0, 20'000); },
                fails_with("histogram needs temporary memory"));
    EXPECT_EQ(tight.download(counts), earlier);
}

} // namespace
} // namespace cleat::test
