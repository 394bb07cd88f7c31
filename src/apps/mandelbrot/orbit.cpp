#include "apps/mandelbrot/orbit.hpp"

#include "io/words.hpp"

#include <cleat/progress.hpp>
#include <fmt/format.h>

#include <cmath>

namespace cleat::mandelbrot {

Orbit reference_orbit(const Scene& scene, const std::stop_token& stop) {
    constexpr std::size_t longest = 50'000'000;
    constexpr int spare_bits = 96;
    const auto bits =
        static_cast<mp_bitcnt_t>(spare_bits + std::max(0, -std::ilogb(scene.viewport.finest_step())));
    mpf_class x{0, bits};
    mpf_class y{0, bits};
    mpf_class sum{0, bits};
    mpf_class difference{0, bits};

    Orbit orbit{{0, 0}};
    const auto has_escaped = [](const std::array<double, 2>& z) { return z[0] * z[0] + z[1] * z[1] > 4; };
    for (std::uint32_t left = scene.iteration_limit(); left > 0 && !has_escaped(orbit.back()); --left) {
        if (stop.stop_requested()) {
            throw Cancelled{};
        }
        if (orbit.size() > longest) {
            throw Error{fmt::format("perturbation keeps the centre's orbit, and cannot keep {} of it",
                                    io::counted(scene.iteration_limit(), "iteration")),
                        fmt::format("ask for at most {}", io::with_commas(longest))};
        }
        sum = x + y;
        difference = x - y;
        y *= x;
        y *= 2;
        y += scene.viewport.centre_y;
        x = sum * difference;
        x += scene.viewport.centre_x;
        orbit.push_back({x.get_d(), y.get_d()});
    }
    return orbit;
}

} // namespace cleat::mandelbrot
