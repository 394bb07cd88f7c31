// One core of the CPU against each device.
#pragma once

#include "apps/mandelbrot/scene.hpp"

#include <cleat/team.hpp>

namespace cleat::mandelbrot {

struct Timing {
    std::string name;
    Method method = Method::floats;
    std::uint64_t inside = 0;
    std::chrono::duration<double> time{};
};

/// Times the textbook loop on one core, and then each device by itself. All iterate every pixel's centre to
/// the end. A device's time includes colouring and the picture's way back, but not the building of its
/// kernels.
std::vector<Timing> compare(Scene scene, const std::vector<Device>& devices, const TeamOptions& options,
                            const Progress& progress = {});

} // namespace cleat::mandelbrot
