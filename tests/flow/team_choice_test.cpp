#include "flow/team_choice.hpp"

#include "devices.hpp"

#include <atomic>
#include <thread>

namespace cleat::test {
namespace {

Device processor(DeviceKind kind, std::uint32_t units, bool has_doubles = true) {
    return device_with([&](DeviceInfo& info) {
        info.name = std::string{detail::kind_name(kind)} + std::to_string(units);
        info.kind = kind;
        info.shares_host_memory = kind == DeviceKind::cpu;
        info.compute_units = units;
        info.clock_mhz = 2000;
        info.has_doubles = has_doubles;
    });
}

std::vector<std::string> names_of(const std::vector<Device>& devices) {
    std::vector<std::string> names(devices.size());
    std::ranges::transform(devices, names.begin(), [](const Device& device) { return device.info().name; });
    return names;
}

} // namespace

TEST(TeamChoice, StartsOnACpuWithDoublesAndOpensTheGpuWhenThatFails) {
    const Device gpu = processor(DeviceKind::gpu, 132);
    std::vector<std::string> warnings;
    const Team team =
        detail::cpu_first_team({gpu, processor(DeviceKind::cpu, 16)},
                               {.warn = [&](const std::string& text) { warnings.push_back(text); }});
    for (const bool cpu_fails : {false, true}) {
        std::vector<std::string> opened;
        const auto prepare = [&](const Queue& queue) -> Team::Work {
            opened.push_back(queue.device().info().name);
            if (cpu_fails && opened.back() == "cpu16") {
                throw Error{ErrorKind::device, "no compiler"};
            }
            return [](auto, auto) {};
        };
        EXPECT_THAT(team.split(3, prepare), testing::ElementsAre(cpu_fails ? 0 : 3, cpu_fails ? 3 : 0));
        EXPECT_EQ(opened.size(), cpu_fails ? 2 : 1);
        EXPECT_EQ(warnings.size(), cpu_fails ? 1 : 0);
    }
    for (const std::vector<Device>& ranked :
         {std::vector{gpu}, {gpu, processor(DeviceKind::cpu, 16, false)}}) {
        EXPECT_THAT(names_of(detail::cpu_first_team(ranked, {}).devices()), testing::ElementsAre("gpu132"));
    }
}

TEST(TeamChoice, OpensTheGpuWhenTheCpuIsSlow) {
    constexpr std::uint64_t count = 10'000;
    const Team team =
        detail::cpu_first_team({processor(DeviceKind::gpu, 132), processor(DeviceKind::cpu, 16)}, {});
    std::atomic<bool> gpu_has_worked = false;
    const std::vector<std::uint64_t> shares = team.split(count, [&](const Queue& queue) -> Team::Work {
        return [&, is_gpu = queue.device().info().kind == DeviceKind::gpu](auto, std::uint64_t size) {
            if (is_gpu) {
                gpu_has_worked = true;
            } else if (!gpu_has_worked) {
                std::this_thread::sleep_for(size * std::chrono::milliseconds{5});
            }
        };
    });
    EXPECT_THAT(shares, testing::Each(testing::Gt(0U)));
    EXPECT_EQ(shares.front() + shares.back(), count);
}

TEST(TeamChoice, LeavesOutACpuOnlyBesideAFarLargerGpu) {
    const auto kept_beside = [](const Device& best) {
        return names_of(detail::without_outclassed_cpus({best, processor(DeviceKind::cpu, 16)}));
    };
    EXPECT_THAT(kept_beside(processor(DeviceKind::gpu, 132)), testing::ElementsAre("gpu132"));
    EXPECT_THAT(kept_beside(processor(DeviceKind::gpu, 6)), testing::ElementsAre("gpu6", "cpu16"));
    EXPECT_THAT(kept_beside(processor(DeviceKind::cpu, 256)), testing::ElementsAre("cpu256", "cpu16"));
}

} // namespace cleat::test
