#include "apps/mandelbrot/renderer.hpp"

#include "apps/mandelbrot/casting.hpp"

#include <algorithm>
#include <numeric>

namespace cleat::mandelbrot {
namespace {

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
    std::vector<std::uint16_t> row_order = order_rows(height, false);

    const auto prepare = [&](const Queue& queue) {
        const std::size_t member = index_of(queue.device());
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

    // The GPUs are measured first, since their speed decides whether a CPU is worth opening.
    const auto is_cpu = [](const Device& device) { return device.info().kind == DeviceKind::cpu; };
    const auto is_unmeasured_gpu = [&](const Device& device) {
        return !is_cpu(device) && !easels_[index_of(device)].speed_in(result.method);
    };
    if (devices().size() > 1 && std::ranges::any_of(devices(), is_unmeasured_gpu)) {
        team_.split(0, prepare, {.in_reserve = is_cpu});
    }
    std::vector<Candidate> candidates;
    for (const Device& device : devices()) {
        candidates.push_back({&device.info(), easels_[index_of(device)].speed_in(result.method)});
    }
    const std::vector<Role> roles = cast_roles(candidates, scene.viewport.size, perturbed);
    row_order = order_rows(height, std::ranges::count(roles, false, &Role::in_reserve) > 1);
    team_.split(height, prepare,
                {.grain = strip_rows,
                 .least = [&](const Device& device) { return roles[index_of(device)].least_rows; },
                 .progress = progress,
                 .in_reserve = [&](const Device& device) { return roles[index_of(device)].in_reserve; }});
    result.time = std::chrono::steady_clock::now() - start;
    return result;
}

std::optional<double> Renderer::Easel::speed_in(Method method) const {
    const auto speed_of = [&](const auto& painter) -> std::optional<double> {
        const bool is_measured =
            painter && painter->is_perturbed() == is_perturbed(method) && painter->speed() > 0;
        return is_measured ? std::optional{painter->speed()} : std::nullopt;
    };
    return uses_doubles(method) ? speed_of(in_doubles) : speed_of(in_floats);
}

std::size_t Renderer::index_of(const Device& device) const {
    return static_cast<std::size_t>(std::ranges::find(devices(), device) - devices().begin());
}

} // namespace cleat::mandelbrot
