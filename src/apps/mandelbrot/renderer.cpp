#include "apps/mandelbrot/renderer.hpp"

#include <algorithm>
#include <numeric>

namespace cleat::mandelbrot {
namespace {

/// The height of the tiles whose work-items run in step.
constexpr std::size_t strip_rows = 4;

/// Some rows cost a thousand times as much as others. For a team, strips are dealt from all over the picture,
/// by steps of the golden ratio, so that the time of any piece tells its device's speed.
std::vector<std::uint16_t> order_rows(std::size_t height, bool dealt) {
    std::vector<std::uint16_t> rows(height);
    std::iota(rows.begin(), rows.end(), 0);
    if (dealt) {
        const auto turn = [](std::uint16_t row) {
            return static_cast<std::uint32_t>(row / strip_rows * 0x9e37'79b9);
        };
        std::ranges::stable_sort(rows.begin(), rows.end() - static_cast<std::ptrdiff_t>(height % strip_rows),
                                 {}, turn);
    }
    return rows;
}

} // namespace

std::uint64_t Rendering::inside() const {
    return std::accumulate(shares.begin(), shares.end(), std::uint64_t{0},
                           [](std::uint64_t sum, const Share& share) { return sum + share.inside; });
}

Renderer::Renderer(Team team, const QueueOptions& options)
    : team_{std::move(team)}, options_{options}, easels_(team_.devices().size()) {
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
    const std::vector<std::uint16_t> row_order = order_rows(height, devices().size() > 1);

    const auto prepare = [&](const Queue& queue) {
        const auto member =
            static_cast<std::size_t>(std::ranges::find(devices(), queue.device()) - devices().begin());
        const auto work_with = [&](auto& painter, auto& unused_painter) -> Team::Work {
            unused_painter.reset();
            if (!painter || painter->is_perturbed() != perturbed) {
                painter.emplace(queue.context(), perturbed, options_);
            }
            painter->prepare(scene, reference, row_order);
            return [&painter, &result, &stop, member](std::uint64_t top, std::uint64_t rows) {
                result.shares[member] += painter->paint(top, rows, result.picture, stop);
            };
        };
        Easel& easel = easels_[member];
        return uses_doubles(result.method) ? work_with(easel.in_doubles, easel.in_floats)
                                           : work_with(easel.in_floats, easel.in_doubles);
    };
    const auto least = [&](const Device& device) { return least_rows(device, scene.viewport.size); };
    team_.split(height, prepare, {.grain = strip_rows, .least = least, .progress = progress});
    result.time = std::chrono::steady_clock::now() - start;
    return result;
}

/// With nobody to share with, larger pieces cost nothing. Beside others, a GPU still needs many rows at once:
/// only its few longest orbits keep it busy to the end of a piece.
std::uint64_t Renderer::least_rows(const Device& device, window::Size size) const {
    const std::uint64_t units = device.info().compute_units;
    const std::uint64_t filling = units * band_pixels_per_unit / size.width;
    if (devices().size() == 1) {
        return filling;
    }
    const auto is_gpu = [](const Device& one) { return one.info().kind != DeviceKind::cpu; };
    const auto gpus = static_cast<std::size_t>(std::ranges::count_if(devices(), is_gpu));
    return is_gpu(device) ? std::min(filling, size.height / (2 * gpus)) : units * 1024 / size.width;
}

} // namespace cleat::mandelbrot
