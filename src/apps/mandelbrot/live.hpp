#pragma once

#include "apps/mandelbrot/renderer.hpp"

namespace cleat::mandelbrot {

/// Lets the user pan and zoom until they quit, and returns the scene that they have come to.
Scene explore(Renderer& renderer, const Scene& start, window::Window& window);

} // namespace cleat::mandelbrot
