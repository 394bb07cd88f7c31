#pragma once

#include "apps/mandelbrot/viewport.hpp"

#include <cleat/device.hpp>

#include <span>

namespace cleat::mandelbrot {

/// How orbits are computed. Perturbation follows each pixel's distance from one orbit in big numbers.
enum class Method { floats, doubles, perturbation, perturbation_in_floats };

inline constexpr std::array<std::string_view, 4> method_names{"float", "double", "perturbation",
                                                              "float-perturbation"};

constexpr std::string_view name_of(Method method) {
    return method_names[static_cast<std::size_t>(method)];
}

constexpr bool uses_doubles(Method method) {
    return method == Method::doubles || method == Method::perturbation;
}

constexpr bool is_perturbed(Method method) {
    return method == Method::perturbation || method == Method::perturbation_in_floats;
}

/// The smallest pixel that a method draws faithfully.
double finest_pixel_of(Method method);

/// The method that reaches deepest on any of these devices.
Method deepest_method(std::span<const Device> devices);

struct Scene {
    Viewport viewport;
    /// The default is 1,000, and 500 more for each tenfold zoom.
    std::optional<std::uint32_t> iterations;
    /// For each pixel. The first is at its centre.
    std::uint32_t samples = 4;
    /// The default is the fastest that resolves the pixels.
    std::optional<Method> method;
    /// Takes the main cardioid and the largest bulb as inside without iterating.
    bool skips_interior = true;

    static constexpr std::uint32_t max_iterations = 4'000'000'000;

    std::uint32_t iteration_limit() const;

    /// Throws if the pixels are too fine for the method or for the devices.
    Method method_on(std::span<const Device> devices) const;
};

} // namespace cleat::mandelbrot
