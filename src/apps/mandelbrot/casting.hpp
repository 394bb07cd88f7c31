// Which devices of a team paint, and in what pieces.
#pragma once

#include "apps/window/window.hpp"

#include <cleat/device.hpp>

#include <optional>
#include <span>

namespace cleat::mandelbrot {

/// The height of the tiles whose work-items run in step.
inline constexpr std::size_t strip_rows = 4;

struct Candidate {
    const DeviceInfo* device;
    /// Iterations a second. None for a CPU that has not been opened, and for a GPU that failed.
    std::optional<double> speed;
};

struct Role {
    bool in_reserve = false;
    std::uint64_t least_rows = 0; ///< of a piece
};

/// Sharing a picture costs a GPU launches, each of which waits for its longest orbits. And the first strip
/// can take a slow device longer than the picture takes the fastest. So a device that would add under a tenth
/// stays in reserve.
std::vector<Role> cast_roles(std::span<const Candidate> candidates, window::Size size, bool perturbed);

} // namespace cleat::mandelbrot
