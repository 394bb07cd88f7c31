#include "core/device_choice.hpp"
#include "fixture.hpp"

namespace cleat::test {
namespace {

std::vector<Device> ranked_machine() {
    std::vector<Device> devices;
    for (const DeviceInfo& info : {
             DeviceInfo{.name = "Big CPU",
            .platform = "Portable Computing Language",
            .compute_units = 64,
            .clock_mhz = 3000},
             DeviceInfo{.name = "FPGA Emulation Device", .kind = DeviceKind::accelerator},
             DeviceInfo{.name = "Iris",
             .kind = DeviceKind::gpu,
             .compute_units = 96,
             .clock_mhz = 1300,
             .shares_host_memory = true},
             DeviceInfo{
                 .name = "GeForce 1060", .kind = DeviceKind::gpu, .compute_units = 10, .clock_mhz = 1700},
             DeviceInfo{
                 .name = "GeForce 1080", .kind = DeviceKind::gpu, .compute_units = 20, .clock_mhz = 1700},
         }) {
        devices.push_back(detail::Access::described_as(Device::best(), info));
    }
    detail::rank_devices(devices);
    return devices;
}

std::vector<std::string> chosen(std::string_view choice) {
    std::vector<std::string> names;
    for (const Device& device : detail::choose_devices(ranked_machine(), choice)) {
        names.push_back(device.info().name);
    }
    return names;
}

} // namespace

TEST(Devices, AreRankedWhateverTheirPlatformsOrder) {
    EXPECT_THAT(chosen("all"),
                ElementsAre("GeForce 1080", "GeForce 1060", "Iris", "Big CPU", "FPGA Emulation Device"));
    EXPECT_THAT(chosen(""), ElementsAre("GeForce 1080"));
}

TEST(Devices, AreChosenByIndexKindOrName) {
    EXPECT_THAT(chosen("2"), ElementsAre("Iris"));
    EXPECT_THAT(chosen("GPU"), ElementsAre("GeForce 1080"));
    EXPECT_THAT(chosen("cpu"), ElementsAre("Big CPU"));
    EXPECT_THAT(chosen("1060"), ElementsAre("GeForce 1060"));
    EXPECT_THAT(chosen("iRIS"), ElementsAre("Iris"));
    EXPECT_THAT(chosen("pocl"), ElementsAre("Big CPU"));
}

TEST(Devices, AreListedWhenNoneMatches) {
    EXPECT_THAT([] { chosen("radeon"); }, fails_with("'radeon'", "0: GeForce 1080", "3: Big CPU"));
    EXPECT_THAT([] { chosen("10"); }, fails_with("matches '10'"));
}

} // namespace cleat::test
