#include "apps/mandelbrot/renderer.hpp"

#include <algorithm>
#include <numeric>

namespace cleat::mandelbrot {

std::uint64_t Rendering::inside() const {
    return std::accumulate(shares.begin(), shares.end(), std::uint64_t{0},
                           [](std::uint64_t sum, const Share& share) { return sum + share.inside; });
}

Renderer::Renderer(Team team) : team_{std::move(team)}, easels_(team_.devices().size()) {
    const std::vector<Device>& members = devices();
    if (std::ranges::any_of(members,
                            [&](const Device& one) { return std::ranges::count(members, one) > 1; })) {
        throw Error{"a renderer's team lists one device twice"};
    }
}

Rendering Renderer::render(const Scene& scene, const Progress& progress, const std::stop_token& stop) {
    const auto start = std::chrono::steady_clock::now();
    const auto [width, height] = scene.viewport.size;
    io::check_image_size(width, height);
    Rendering result{.picture = {width, height, std::vector<io::Rgb>(width * height)},
                     .method = scene.method_on(devices()),
                     .shares = std::vector<Share>(devices().size())};
    const bool perturbed = is_perturbed(result.method);
    const Orbit reference = perturbed ? reference_orbit(scene, stop) : Orbit{};

    const auto prepare = [&](const Queue& queue) {
        const auto member =
            static_cast<std::size_t>(std::ranges::find(devices(), queue.device()) - devices().begin());
        const auto work_with = [&](auto& painter, auto& unused_painter) -> Team::Work {
            unused_painter.reset();
            if (!painter || painter->is_perturbed() != perturbed) {
                painter.emplace(queue.context(), perturbed);
            }
            painter->prepare(scene, reference);
            return [&painter, &result, &stop, member](std::uint64_t top, std::uint64_t rows) {
                result.shares[member] += painter->paint(top, rows, result.picture, stop);
            };
        };
        Easel& easel = easels_[member];
        return uses_doubles(result.method) ? work_with(easel.in_doubles, easel.in_floats)
                                           : work_with(easel.in_floats, easel.in_doubles);
    };
    team_.split(height, prepare, {.grain = rows_per_piece(result.picture.width), .progress = progress});
    result.time = std::chrono::steady_clock::now() - start;
    return result;
}

/// Enough to fill the smallest device. With nobody to share with, larger pieces cost nothing.
std::uint64_t Renderer::rows_per_piece(std::size_t width) const {
    const auto units = [](const Device& device) -> std::uint64_t { return device.info().compute_units; };
    const std::uint64_t pixels_per_unit = devices().size() == 1 ? band_pixels_per_unit : 4'096;
    return std::max<std::uint64_t>(1,
                                   units(std::ranges::min(devices(), {}, units)) * pixels_per_unit / width);
}

} // namespace cleat::mandelbrot
