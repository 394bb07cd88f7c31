#include "apps/mandelbrot/painter.hpp"

#include "painter.cl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cleat::mandelbrot {
namespace {

constexpr std::uint32_t block = 16;             ///< iterations between two tests for escape
constexpr std::uint32_t longest_slice = 32'768; ///< some drivers end a loop after 65,535 turns
constexpr std::uint32_t shortest_slice = 4 * block;

bool is_cpu(const Device& device) {
    return device.info().kind == DeviceKind::cpu;
}

template <typename Real>
Program build_painter(const Queue& queue, bool perturbed, std::uint32_t lanes) {
    constexpr bool doubles = std::is_same_v<Real, double>;
    if (doubles && !queue.device().info().has_doubles) {
        throw Error{fmt::format("'{}' has no doubles", queue.device().info().name),
                    "alone and without --method, it zooms by perturbation in floats"};
    }
    return {queue, kernels::painter,
            fmt::format("-D REAL={} -D MASK={} -D LANES={} -D BLOCK={} -D PERTURBED={:d}",
                        doubles ? "double" : "float", doubles ? "long" : "int", lanes, block, perturbed)};
}

/// Where in a pixel a sample lies. Steps by powers of the plastic number cover a square evenly at any count.
window::Point sample_point(std::uint32_t sample) {
    constexpr double plastic = 1.324717957244746;
    return {std::fmod(0.5 + sample / plastic, 1), std::fmod(0.5 + sample / (plastic * plastic), 1)};
}

template <typename Real>
std::array<Real, 2> rounded(const std::array<double, 2>& pair) {
    return {static_cast<Real>(pair[0]), static_cast<Real>(pair[1])};
}

std::array<double, 2> absolute(const Viewport& viewport, const std::array<double, 2>& offset) {
    return {viewport.centre_x.get_d() + offset[0], viewport.centre_y.get_d() + offset[1]};
}

} // namespace

Share& Share::operator+=(const Share& other) {
    rows += other.rows;
    inside += other.inside;
    launches += other.launches;
    busy += other.busy;
    longest_launch = std::max(longest_launch, other.longest_launch);
    return *this;
}

template <typename Real>
Painter<Real>::Painter(const Context& context, bool perturbed)
    : queue_{context, {.timing = true}}, perturbed_{perturbed}, lanes_{is_cpu(context.device()) && !perturbed
                                                                           ? 16U
                                                                           : 1U},
      program_{build_painter<Real>(queue_, perturbed, lanes_)}, unfinished_{queue_.upload(std::array{0U})} {}

template <typename Real>
void Painter<Real>::prepare(const Scene& scene, const Orbit& reference) {
    scene_ = &scene;
    pitch_ = static_cast<std::uint32_t>((scene.viewport.size.width + lanes_ - 1) / lanes_ * lanes_);
    reference_ = {};
    constexpr std::size_t small_buffers = 2 * sizeof(Pair) + sizeof(std::uint32_t);
    allocate(pitch_ * scene.viewport.size.height, reference.size() * sizeof(Pair) + small_buffers);
    if (perturbed_) {
        std::vector<Pair> points(reference.size());
        std::ranges::transform(reference, points.begin(), rounded<Real>);
        reference_ = {};
        reference_ = queue_.upload(points);
    }
}

template <typename Real>
void Painter<Real>::allocate(std::uint64_t pixels, std::uint64_t reserved_bytes) {
    const std::uint64_t bytes_per_pixel = 24 + sizeof(Pair) + (perturbed_ ? sizeof(Pair) + 4 : 0);
    const std::uint64_t limit = queue_.context().memory_limit();
    const std::uint64_t room = (limit - std::min(limit, reserved_bytes)) / bytes_per_pixel;
    const DeviceInfo& device = queue_.device().info();
    const std::uint64_t largest =
        std::min(device.compute_units * band_pixels_per_unit, device.max_buffer / 16);
    const std::uint64_t count = std::max<std::uint64_t>(pitch_, std::min({pixels, largest, room}));
    if (count <= storage_.xs.size() && storage_.xs.size() <= room) {
        return;
    }
    const std::uint64_t if_perturbed = perturbed_ ? count : 0;
    storage_ = {};
    storage_ = {{queue_, count},        {queue_, count}, {queue_, count}, {queue_, if_perturbed},
                {queue_, if_perturbed}, {queue_, count}, {queue_, count}, {queue_, count}};
    measure_speed();
}

/// Times the worst case, a band whose every pixel is c = 0.
template <typename Real>
void Painter<Real>::measure_speed() {
    const std::uint64_t pixels =
        std::min<std::uint64_t>(storage_.xs.size(), 1024UL * queue_.device().info().compute_units);
    const Band band{.rows = static_cast<std::uint32_t>(std::max<std::uint64_t>(1, pixels / pitch_)),
                    .limit = longest_slice};
    reference_ = queue_.upload(std::array<Pair, 2>{});
    std::chrono::duration<double> time{};
    std::uint32_t iterations = shortest_slice / 2;
    while (time < launch_budget / 100.0 && iterations < longest_slice) {
        iterations *= 2;
        // The first launch may include the driver's last stage of compiling.
        time = std::min(iterate(band, 0, iterations).duration(), iterate(band, 0, iterations).duration());
    }
    iterations_per_launch_ =
        1.0 * iterations * band.rows * pitch_ * (launch_budget / (time + std::chrono::microseconds{1}));
}

template <typename Real>
Share Painter<Real>::paint(std::uint64_t top, std::uint64_t rows, io::Image& picture,
                           const std::stop_token& stop) {
    const Viewport& viewport = scene_->viewport;
    const std::uint64_t affordable = static_cast<std::uint64_t>(iterations_per_launch_) / shortest_slice;
    const std::uint64_t band_rows =
        std::max<std::uint64_t>(1, std::min(affordable, storage_.xs.size()) / pitch_);
    Share share{.rows = rows};
    launches_.clear();
    for (std::uint64_t row = top; row < top + rows; row += band_rows) {
        Band band{.top = static_cast<std::uint32_t>(row),
                  .rows = static_cast<std::uint32_t>(std::min(band_rows, top + rows - row)),
                  .step = rounded<Real>({viewport.pixel_width, -viewport.pixel_height}),
                  .limit = scene_->iteration_limit(),
                  .skips_interior = scene_->skips_interior};
        for (std::uint32_t sample = 0; sample < scene_->samples; ++sample) {
            const std::array offset = viewport.offset_of(sample_point(sample));
            band.origin = rounded<Real>(perturbed_ ? offset : absolute(viewport, offset));
            follow_orbits(band, stop, share);
            band.origin = rounded<Real>(absolute(viewport, offset));
            launches_.push_back(shade(band, sample));
        }
        const std::uint64_t count = band.rows * picture.width;
        queue_.read(storage_.pixels.slice(0, count), std::span{&picture.at(0, row), count});
        share.inside += static_cast<std::uint64_t>(
            std::ranges::count(queue_.download(storage_.inside.slice(0, count)), 1));
        settle(share);
    }
    return share;
}

template <typename Real>
void Painter<Real>::follow_orbits(const Band& band, const std::stop_token& stop, Share& share) {
    const double fitting =
        std::clamp<double>(iterations_per_launch_ / band.rows / pitch_, block, longest_slice);
    const std::uint32_t slice = static_cast<std::uint32_t>(fitting) / block * block;
    const std::uint32_t end = perturbed_ ? band.limit : band.limit / block * block;
    for (std::uint32_t first = 0; !stop.stop_requested(); first += slice) {
        const std::uint32_t last = first + std::min(slice, end - first);
        launches_.push_back(iterate(band, first, last));
        if (last == end || queue_.download(unfinished_).front() != launch_number_) {
            return;
        }
        settle(share);
    }
    throw Cancelled{};
}

template <typename Real>
Event Painter<Real>::iterate(const Band& band, std::uint32_t first, std::uint32_t last) {
    const auto launch_with = [&](const auto&... rest) {
        return queue_.submit(iterate_, grid_of(band), storage_.xs, storage_.ys, storage_.counts, unfinished_,
                             ++launch_number_, std::array{pitch_, band.rows}, band.top, band.origin,
                             band.step, first, last, band.limit, rest...);
    };
    return perturbed_ ? launch_with(storage_.deltas, storage_.positions, reference_, reference_.size() - 1)
                      : launch_with(band.skips_interior ? 1 : 0);
}

template <typename Real>
Event Painter<Real>::shade(const Band& band, std::uint32_t sample) {
    const std::size_t width = scene_->viewport.size.width;
    return queue_.submit(shade_, grid_of(band), storage_.xs, storage_.ys, storage_.counts, storage_.lights,
                         storage_.inside, storage_.pixels.template as<std::uint8_t>(),
                         std::array{pitch_, band.rows}, width, band.top, band.origin, band.step, band.limit,
                         sample, scene_->samples);
}

/// Work-items that run in step wait for the slowest, and those of a tile differ less than those of a row.
template <typename Real>
Grid Painter<Real>::grid_of(const Band& band) const {
    const Grid grid{pitch_ / lanes_, band.rows};
    const auto most = std::min<std::size_t>({128, iterate_.max_group_size(), shade_.max_group_size()});
    const bool in_rows = is_cpu(queue_.device());
    const std::size_t width = std::min<std::size_t>(in_rows ? 16 : 8, most);
    return grid.in_groups_of(width, in_rows ? 1 : most / width).rounded_up();
}

template <typename Real>
void Painter<Real>::settle(Share& share) {
    for (const Event& launch : launches_) {
        const std::chrono::nanoseconds time = launch.duration();
        share += {.launches = 1, .busy = time, .longest_launch = time};
    }
    launches_.clear();
}

template class Painter<float>;
template class Painter<double>;

} // namespace cleat::mandelbrot
