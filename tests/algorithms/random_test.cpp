#include "samples.hpp"

namespace cleat::test {
namespace {

using Words = Vector<std::uint32_t, 4>;

class RandomNumbers : public testing::Test {
protected:
    template <typename T>
    std::vector<T> drawn(const char* text, std::size_t count) const {
        const Buffer<T> numbers{queue, count};
        assign(queue, numbers, Lazy<T>{text});
        return queue.download(numbers);
    }

    /// Kolmogorov and Smirnov's statistic, which chance takes above 1.95 once in a thousand.
    template <typename T, typename Distribution>
    double misfit(const char* text, const Distribution& share_below) const {
        std::vector numbers = drawn<T>(text, 200'000);
        std::ranges::sort(numbers);
        const auto count = static_cast<double>(numbers.size());
        double most = 0;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            most = std::max(most, std::abs(share_below(static_cast<double>(numbers[i])) -
                                           static_cast<double>(i) / count));
        }
        return most * std::sqrt(count);
    }

    Queue queue{Device::best()};
};

TEST_F(RandomNumbers, MatchTheVectorsOfRandom123InAKernel) {
    const Program program{queue, random_functions() + random_functions() +
                                     "__kernel void mix_up(__global uint4* out, uint4 counter, uint2 key) {\n"
                                     "    *out = philox(counter, key);\n}"};
    const auto mixed = [&](const Words& counter, const Vector<std::uint32_t, 2>& key) {
        const DeviceValue<Words> out{queue};
        queue.run(program.kernel("mix_up"), 1, out.view(), counter, key);
        return out.get(queue);
    };
    EXPECT_EQ(mixed({0, 0, 0, 0}, {0, 0}), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
    EXPECT_EQ(mixed({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}),
              (Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
    EXPECT_EQ(mixed({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
              (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST_F(RandomNumbers, FollowTheSequenceOfTheStandardLibrary) {
    // C++26 requires this of the 10,000th number from the default seed.
    EXPECT_EQ(drawn<std::uint32_t>("random_bits(20111115, i)", 10'000).back(), 1955073260U);
    EXPECT_THAT(drawn<float>("random_uniform(0, i)", 3),
                testing::ElementsAre(0x6627e8p-24F, 0xe169c5p-24F, 0xbc57acp-24F));
}

TEST_F(RandomNumbers, HaveTheirDistributions) {
    const auto uniform = [](double value) { return value; };
    const auto normal = [](double value) { return std::erfc(-value / std::sqrt(2)) / 2; };
    EXPECT_LT(misfit<float>("random_uniform(1, i)", uniform), 1.95);
    EXPECT_LT(misfit<float>("random_normal(1, i)", normal), 1.95);
    EXPECT_LT(
        misfit<std::uint64_t>("random_below(1, i, 3UL << 62)", [](double value) { return value / 0x3p62; }),
        1.95);
    // Neighbours and seeds are independent only if this sum is normal too.
    EXPECT_LT(
        misfit<float>(
            "(random_normal(1, 2 * i) + random_normal(1, 2 * i + 1) + random_normal(1L << 32 | 1, 2 * i)"
            " + random_normal(1, (1L << 34) + 2 * i)) / 2",
            normal),
        1.95);
    EXPECT_GT(misfit<float>("random_normal(1, i) * 1.05f", normal), 1.95);
    if (queue.device().info().has_doubles) {
        EXPECT_LT(misfit<double>("random_uniform_double(1, i)", uniform), 1.95);
        EXPECT_LT(misfit<double>("random_normal_double(1, i)", normal), 1.95);
    }
}

} // namespace
} // namespace cleat::test
