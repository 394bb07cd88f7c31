// Devices whose kernels allow smaller groups than the tuning asks for.
#include "samples.hpp"

#include <numeric>

namespace cleat::test {
namespace {

/// The parameter is the most work-items that a kernel allows.
class SmallGroups : public testing::TestWithParam<std::size_t> {
protected:
    void SetUp() override {
        if (GetParam() < 32 && detail::limits_loop_turns(queue.device().info())) {
            GTEST_SKIP() << "lone work-items need long loops";
        }
    }

    static detail::Tuning large_group_tuning() {
        detail::Tuning tuning = detail::tuning_for(
            DeviceInfo{.kind = DeviceKind::gpu, .local_memory = 32 << 10, .max_group_size = 256});
        tuning.few_tiles = 0;
        return tuning;
    }

    Queue queue{device_with([](DeviceInfo& info) {
        info.kind = DeviceKind::gpu;
        info.max_group_size = GetParam();
    })};
    detail::TuningOverride large_groups{large_group_tuning()};
    std::vector<std::uint32_t> values = any_values<std::uint32_t>({200'003, 0, UINT64_MAX, 1});
    Buffer<std::uint32_t> input = queue.upload(values);
    Buffer<std::uint32_t> output{queue, values.size()};
};
INSTANTIATE_TEST_SUITE_P(Algorithms, SmallGroups, testing::Values(48, 16));

TEST_P(SmallGroups, FillScanAndReduce) {
    fill(queue, output, 5);
    EXPECT_EQ(queue.download(output), std::vector<std::uint32_t>(values.size(), 5));
    EXPECT_EQ(argmax(queue, input), std::ranges::max_element(values) - values.begin());
    inclusive_scan(queue, input, output);
    std::inclusive_scan(values.begin(), values.end(), values.begin());
    EXPECT_EQ(queue.download(output), values);
    EXPECT_EQ(reduce(queue, input, 0, "a + b"), values.back());
}

TEST_P(SmallGroups, SortFewAndManyKeys) {
    for (const std::size_t count : {std::size_t{700}, values.size()}) {
        sort(queue, input.slice(0, count));
        std::ranges::sort(std::span{values}.first(count));
        EXPECT_EQ(queue.download(input), values);
    }
}

TEST(GroupSizes, ShrinkUntilEveryKernelAllowsThem) {
    const Queue queue{device_with([](DeviceInfo& info) { info.max_group_size = 24; })};
    const Kernel kernel = Program{queue, "__kernel void one(__global int* x) { *x = 1; }"}.kernel("one");
    std::vector<std::size_t> tried;
    const auto build = [&](std::size_t size) {
        tried.push_back(size);
        return std::vector{kernel};
    };
    EXPECT_EQ(fit_group_size(256, build), 16U);
    EXPECT_EQ(fit_group_size(24, build), 24U);
    EXPECT_THAT(tried, testing::ElementsAre(256, 16, 24));
}

} // namespace
} // namespace cleat::test
