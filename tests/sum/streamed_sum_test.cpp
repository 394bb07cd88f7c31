#include "reference.hpp"

#include <algorithm>

namespace cleat::test {

class StreamedSums : public testing::Test {
public:
    StreamedSums() {
        std::mt19937_64 random{7};
        std::ranges::generate(values, [&] {
            return std::lognormal_distribution{0.0, 30.0}(random) * (random() % 2 == 0 ? 1 : -1);
        });
    }

    Stream<double> once() const {
        return Stream<double>{[rest = std::span{values}](std::span<double> room) mutable {
            const std::size_t size = std::min(room.size(), rest.size());
            std::copy_n(rest.begin(), size, room.begin());
            rest = rest.subspan(size);
            return size;
        }};
    }

    std::vector<double> values = std::vector<double>(300'001);
};

TEST_F(StreamedSums, HaveTheSameBitsForAnyPiecesAndDevices) {
    const std::string expected_sum = reference(values);
    const std::string expected_dot = reference(values, values);
    const std::vector<std::vector<Device>> teams{{Device::best()}, {as_gpu()}, {Device::best(), as_gpu()}};
    for (const std::vector<Device>& devices : teams) {
        for (const std::uint64_t limit : {40'000U, 700'000U, 1U << 30}) {
            const Team team{devices, {.memory_limit = limit}};
            EXPECT_EQ(spelled(sum(team, Stream{values})), expected_sum) << limit;
            EXPECT_EQ(spelled(sum(team, once())), expected_sum) << limit;
            EXPECT_EQ(spelled(dot(team, once(), Stream{values})), expected_dot) << limit;
        }
    }
}

TEST_F(StreamedSums, KeepTheirBitsWhenADeviceFailsOnAPieceThatCannotBeReadAgain) {
    // With no room for a group, the device takes a piece and fails to launch on it.
    const Device failing = device_with([](DeviceInfo& info) {
        info.max_group_shape = {};
        info.kind = DeviceKind::gpu;
    });
    int warnings = 0;
    const Team team{{failing, Device::best()},
                    {.memory_limit = 100'000, .warn = [&](const std::string&) { ++warnings; }}};
    for (int attempt = 0; attempt < 50 && warnings == 0; ++attempt) {
        EXPECT_EQ(spelled(sum(team, once())), reference(values));
    }
    EXPECT_EQ(warnings, 1);
}

TEST_F(StreamedSums, OfNothingAreZero) {
    values.clear();
    const Queue queue{Device::best()};
    EXPECT_EQ(spelled(sum(queue, Stream{values})), spelled(0.0));
    EXPECT_EQ(spelled(sum(queue, once())), spelled(0.0));
}

} // namespace cleat::test
