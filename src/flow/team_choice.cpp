#include "flow/team_choice.hpp"

#include "core/access.hpp"
#include "core/parallel.hpp"
#include "flow/team_state.hpp"

#include <algorithm>

namespace cleat::detail {

Team cpu_first_team(const std::vector<Device>& ranked, const TeamOptions& options) {
    constexpr double gpu_start_seconds = 0.35;
    constexpr double bytes_fed_by_a_core = 2e9;
    constexpr double bytes_over_the_bus = 25e9;

    const auto cpu = std::ranges::find_if(ranked, [](const Device& device) {
        return device.info().kind == DeviceKind::cpu && device.info().has_doubles;
    });
    if (cpu == ranked.end() || cpu == ranked.begin()) {
        return Team{std::vector{ranked.front()}, options};
    }
    Team team{std::vector{*cpu, ranked.front()}, options};
    const double feed =
        std::min(bytes_fed_by_a_core * static_cast<double>(usable_cores()), bytes_over_the_bus);
    Access::state(team).keep_in_reserve(1, {gpu_start_seconds, feed});
    return team;
}

std::vector<Device> without_outclassed_cpus(std::vector<Device> ranked) {
    // Multiply-adds a cycle for each compute unit, and a CPU's clock under load. They favour the CPU.
    constexpr double gpu_lanes = 64;
    constexpr double cpu_lanes = 16;
    constexpr std::uint32_t least_cpu_mhz = 3000;

    const DeviceInfo best = ranked.front().info();
    if (best.kind != DeviceKind::gpu || best.shares_host_memory) {
        return ranked;
    }
    std::erase_if(ranked, [&](const Device& device) {
        const DeviceInfo& info = device.info();
        return info.kind == DeviceKind::cpu &&
               3 * cpu_lanes * info.compute_units * std::max(info.clock_mhz, least_cpu_mhz) <
                   gpu_lanes * best.compute_units * best.clock_mhz;
    });
    return ranked;
}

} // namespace cleat::detail
