#include "apps/mandelbrot/comparison.hpp"

#include "apps/mandelbrot/renderer.hpp"

#include <cmath>

namespace cleat::mandelbrot {
namespace {

bool stays_inside(double cx, double cy, std::uint32_t limit) {
    double x = 0;
    double y = 0;
    for (std::uint32_t count = 0; count < limit && x * x + y * y <= 4; ++count) {
        const double next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    return x * x + y * y <= 4;
}

/// The same for a point at (ex, ey) from the reference; see perturbed.cl.
bool stays_inside(double ex, double ey, std::uint32_t limit, const Orbit& reference) {
    double dx = 0;
    double dy = 0;
    std::size_t position = 0;
    for (std::uint32_t count = 0; count < limit; ++count) {
        const double sum_x = 2 * reference[position][0] + dx;
        const double sum_y = 2 * reference[position][1] + dy;
        const double next_dx = sum_x * dx - sum_y * dy + ex;
        dy = sum_x * dy + sum_y * dx + ey;
        dx = next_dx;
        ++position;
        const double x = reference[position][0] + dx;
        const double y = reference[position][1] + dy;
        if (x * x + y * y > 4) {
            return false;
        }
        if (std::max(std::abs(x), std::abs(y)) < std::max(std::abs(dx), std::abs(dy)) ||
            position + 1 == reference.size()) {
            dx = x;
            dy = y;
            position = 0;
        }
    }
    return true;
}

/// One at a time, doubles are as fast as floats.
Timing time_one_core(const Scene& scene, bool perturbed, const Progress& progress) {
    const auto start = std::chrono::steady_clock::now();
    const Viewport& viewport = scene.viewport;
    const Orbit reference = perturbed ? reference_orbit(scene) : Orbit{};
    const std::uint32_t limit = scene.iteration_limit();
    const double centre_x = viewport.centre_x.get_d();
    const double centre_y = viewport.centre_y.get_d();
    std::uint64_t inside = 0;
    for (std::size_t row = 0; row < viewport.size.height; ++row) {
        for (std::size_t column = 0; column < viewport.size.width; ++column) {
            const auto [x, y] =
                viewport.offset_of({static_cast<double>(column) + 0.5, static_cast<double>(row) + 0.5});
            const bool stays = perturbed ? stays_inside(x, y, limit, reference)
                                         : stays_inside(centre_x + x, centre_y + y, limit);
            inside += stays ? 1 : 0;
        }
        if (progress && !progress(row + 1, viewport.size.height)) {
            throw Cancelled{};
        }
    }
    return {"one CPU core", perturbed ? Method::perturbation : Method::doubles, inside,
            std::chrono::steady_clock::now() - start};
}

} // namespace

std::vector<Timing> compare(Scene scene, const std::vector<Device>& devices, const TeamOptions& options,
                            const Progress& progress) {
    scene.samples = 1;
    scene.skips_interior = false;
    Scene warm_up = scene;
    warm_up.iterations = 1;

    std::vector<Timing> timings{time_one_core(scene, is_perturbed(scene.method_on(devices)), progress)};
    for (const Device& device : devices) {
        Renderer renderer{Team{{device}, options}};
        renderer.render(warm_up);
        const Rendering rendering = renderer.render(scene, progress);
        timings.push_back({device.info().name, rendering.method, rendering.inside(), rendering.time});
    }
    return timings;
}

} // namespace cleat::mandelbrot
