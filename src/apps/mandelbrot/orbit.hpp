#pragma once

#include "apps/mandelbrot/scene.hpp"

#include <stop_token>

namespace cleat::mandelbrot {

/// The points 0, c, c^2 + c ... as x and y.
using Orbit = std::vector<std::array<double, 2>>;

/// The orbit of the scene's centre, computed in big numbers and then rounded. It ends with the first point
/// that escapes, or at the iteration limit. Throws Cancelled when asked to stop.
Orbit reference_orbit(const Scene& scene, const std::stop_token& stop = {});

} // namespace cleat::mandelbrot
