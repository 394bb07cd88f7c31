#include "apps/mandelbrot/casting.hpp"

#include "apps/mandelbrot/painter.hpp"

#include <algorithm>

namespace cleat::mandelbrot {
namespace {

/// Each iteration waits for the one before it, so a core at 4 GHz does at most two a cycle in 16 lanes, and
/// one in ten cycles under perturbation. That tells enough without building the kernel.
double hoped_speed(const Candidate& candidate, bool perturbed) {
    const double core_speed = perturbed ? 4e8 : 8e9;
    return candidate.speed.value_or(
        candidate.device->kind == DeviceKind::cpu ? candidate.device->compute_units * core_speed : 0);
}

} // namespace

std::vector<Role> cast_roles(std::span<const Candidate> candidates, window::Size size, bool perturbed) {
    constexpr double least_gain = 0.1;
    double fastest = 0;
    for (const Candidate& candidate : candidates) {
        fastest = std::max(fastest, candidate.speed.value_or(0));
    }
    std::vector<Role> roles;
    double team_speed = 0;
    for (const Candidate& candidate : candidates) {
        const double speed = hoped_speed(candidate, perturbed);
        roles.push_back(
            {.in_reserve = candidates.size() > 1 && (speed == 0 || speed < least_gain * fastest)});
        team_speed += roles.back().in_reserve ? 0 : speed;
    }

    // With nobody to share with, larger pieces cost nothing. Beside others, a GPU still needs many rows at
    // once: only its few longest orbits keep it busy to the end of a piece. It takes half of its share.
    const bool is_shared = std::ranges::count(roles, false, &Role::in_reserve) > 1;
    for (std::size_t index = 0; index < roles.size(); ++index) {
        const DeviceInfo& device = *candidates[index].device;
        const std::uint64_t filling = device.compute_units * band_pixels_per_unit / size.width;
        if (!is_shared && !roles[index].in_reserve) {
            roles[index].least_rows = filling;
        } else if (device.kind == DeviceKind::cpu) {
            roles[index].least_rows = std::uint64_t{device.compute_units} * 1024 / size.width;
        } else if (team_speed > 0) {
            const double share = hoped_speed(candidates[index], perturbed) / team_speed;
            roles[index].least_rows =
                std::min(filling, static_cast<std::uint64_t>(static_cast<double>(size.height) * share / 2));
        }
    }
    return roles;
}

} // namespace cleat::mandelbrot
