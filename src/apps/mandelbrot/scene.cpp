#include "apps/mandelbrot/scene.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cleat::mandelbrot {

double finest_pixel_of(Method method) {
    // Directly, a pixel must span some hundred roundings of a number near 2. With perturbation, it must not
    // underflow.
    constexpr std::array finest{0x1p-14, 0x1p-42, finest_pixel, 1e-32};
    return finest[static_cast<std::size_t>(method)];
}

Method deepest_method(std::span<const Device> devices) {
    return std::ranges::any_of(devices, [](const Device& device) { return device.info().has_doubles; })
               ? Method::perturbation
               : Method::perturbation_in_floats;
}

std::uint32_t Scene::iteration_limit() const {
    const double tenfold_zooms = std::max(0.0, std::floor(std::log10(4 / viewport.width())));
    return iterations.value_or(1000 + 500 * static_cast<std::uint32_t>(tenfold_zooms));
}

Method Scene::method_on(std::span<const Device> devices) const {
    const double pixel = viewport.finest_step();
    const Method deepest = deepest_method(devices);
    if (const Method last_resort = method.value_or(deepest); pixel < finest_pixel_of(last_resort)) {
        const std::string_view way_out = method ? "leave out --method" : "choose a device that has doubles";
        throw Error{fmt::format("pixels of {:.3g} are too fine for the {} method, which ends at {:.3g}",
                                pixel, name_of(last_resort), finest_pixel_of(last_resort)),
                    std::string{pixel < finest_pixel ? "widen the view" : way_out}};
    }
    if (method) {
        return *method;
    }
    if (pixel >= finest_pixel_of(Method::floats)) {
        return Method::floats;
    }
    return uses_doubles(deepest) && pixel >= finest_pixel_of(Method::doubles) ? Method::doubles : deepest;
}

} // namespace cleat::mandelbrot
