#include "samples.hpp"

#include <numeric>

namespace cleat::test {
namespace {

class Transform : public OnPath {
protected:
    void for_all(std::size_t element_size, const std::function<bool(const Case&)>& holds) const {
        for_all_cases(&detail::Tuning::transform, detail::Traversal::stripes, element_size, holds);
    }
};
ON_BOTH_PATHS(Transform);

TEST_P(Transform, FillKeepsTheBitsOfItsValue) {
    for_all(sizeof(double), [&](const Case& c) {
        const Guarded<double> output{queue(), c.size, c.offset};
        fill(queue(), output.view(), -0.0);
        return output.holds(std::vector(c.size, -0.0));
    });
}

TEST_P(Transform, IotaCountsUp) {
    for_all(sizeof(int), [&](const Case& c) {
        std::vector<int> expected(c.size);
        std::iota(expected.begin(), expected.end(), -5);
        const Guarded<int> output{queue(), c.size, c.offset};
        iota(queue(), output.view(), -5);
        return output.holds(expected);
    });
}

TEST_P(Transform, TakesInputsOfOtherTypesAndTheIndex) {
    for_all(sizeof(std::int64_t), [&](const Case& c) {
        const std::vector xs = any_values<std::int8_t>(c);
        const std::vector ys = any_values<std::uint32_t>(c);
        const std::int64_t scale = -static_cast<std::int64_t>(c.seed << 20);
        std::vector<std::int64_t> expected(c.size);
        for (std::size_t i = 0; i < c.size; ++i) {
            expected[i] = scale * xs[i] + ys[i] - static_cast<std::int64_t>(i);
        }
        const Guarded x{queue(), xs, c.offset};
        const Guarded y{queue(), ys, c.offset + 1};
        const Guarded<std::int64_t> output{queue(), c.size, c.offset + 2};
        transform(queue(), x.view(), y.view(), output.view(),
                  Expression{"scale * x + y - i"}.with("scale", scale));
        return output.holds(expected);
    });
}

TEST_P(Transform, WorksInPlaceAndRoundsEachOperation) {
    for_all(sizeof(float), [&](const Case& c) {
        std::vector values = small_values<float>(c);
        const Guarded array{queue(), values, c.offset};
        transform(queue(), array.view(), array.view(),
                  Expression{"gain * x - 0.3f // ends in a comment"}.with("gain", 0.1F));
        for (float& value : values) {
            const volatile float product = 0.1F * value;
            value = product - 0.3F;
        }
        return array.holds(values);
    });
}

TEST(Iota, CountsInFloatsAndUpToTheHighestInteger) {
    const Queue queue{Device::best()};
    const Buffer<float> floats{queue, 3};
    iota(queue, floats, -0.5F);
    EXPECT_THAT(queue.download(floats), testing::ElementsAre(-0.5F, 0.5F, 1.5F));

    const Buffer<std::int8_t> bytes{queue, 256};
    iota(queue, bytes, -128);
    EXPECT_EQ(queue.download(bytes).back(), 127);
    EXPECT_THAT([&] { iota(queue, bytes, -127); }, fails_with("256 elements", "element 254", "127", "int8"));
}

TEST(Iota, RoundsEachFloatOnce) {
    const Queue queue{Device::best()};
    constexpr std::size_t start = (1 << 24) - 8;
    const Buffer<float> floats{queue, start + 32};
    for (const float first : {-0x1p24F, 0x1p-30F, -0x1p-30F, 2.5F, -3.25F, 3.0F, 0x1p40F, -0x1p62F}) {
        iota(queue, floats, first);
        const std::vector found = queue.download(floats.slice(start, 32));
        for (std::size_t i = 0; i < found.size(); ++i) {
            ASSERT_EQ(found[i], static_cast<float>(static_cast<long double>(first) + (start + i)))
                << "from " << first << " at " << start + i;
        }
    }
}

} // namespace
} // namespace cleat::test
