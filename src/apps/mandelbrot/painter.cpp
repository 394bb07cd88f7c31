#include "apps/mandelbrot/painter.hpp"

#include "painter.cl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleat::mandelbrot {
namespace {

constexpr std::uint32_t longest_slice = 32'768; ///< some drivers end a loop after 65,535 turns
constexpr std::uint32_t shortest_slice = 64;
constexpr std::size_t tally_count = 512;

bool is_cpu(const Device& device) {
    return device.info().kind == DeviceKind::cpu;
}

template <typename Real>
Kernel build_painter(const Queue& queue, bool perturbed, std::uint32_t lanes, std::uint32_t block) {
    constexpr bool doubles = std::is_same_v<Real, double>;
    if (doubles && !queue.device().info().has_doubles) {
        throw Error{ErrorKind::device, fmt::format("'{}' has no doubles", queue.device().info().name),
                    "alone and without --method, it zooms by perturbation in floats"};
    }
    const std::string flags = fmt::format(
        "-D REAL={} -D MASK={} -D LANES={} -D BLOCK={} -D TALLIES={} -D PERTURBED={:d} -D FUSED={:d}",
        doubles ? "double" : "float", doubles ? "long" : "int", lanes, block, tally_count, perturbed,
        queue.device().info().has_fma);
    return Program{queue, kernels::painter, flags}.kernel("paint");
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
Painter<Real>::Painter(const Context& context, bool perturbed, const QueueOptions& options)
    : queue_{context, options}, times_kernels_{options.timing},
      perturbed_{perturbed}, lanes_{is_cpu(context.device()) && !perturbed ? 16U : 1U},
      block_{perturbed ? 1U : 16U}, paint_{build_painter<Real>(queue_, perturbed, lanes_, block_)},
      unfinished_{queue_.upload(std::array{0U})}, tallies_{queue_.upload(
                                                      std::array<std::uint32_t, tally_count>{})} {}

template <typename Real>
void Painter<Real>::prepare(const Scene& scene, const Orbit& reference,
                            std::span<const std::uint16_t> row_order) {
    scene_ = &scene;
    row_order_ = row_order;
    pitch_ = static_cast<std::uint32_t>((scene.viewport.size.width + lanes_ - 1) / lanes_ * lanes_);
    reference_ = {};
    constexpr std::size_t small_buffers = 2 * sizeof(Pair) + (1 + tally_count) * sizeof(std::uint32_t);
    if (device_row_order_.size() != row_order.size()) {
        device_row_order_ = {};
    }
    const bool is_new = allocate(pitch_ * scene.viewport.size.height,
                                 reference.size() * sizeof(Pair) + row_order.size_bytes() + small_buffers);
    if (device_row_order_.empty()) {
        device_row_order_ = {queue_, row_order.size()};
    }
    queue_.write(device_row_order_, row_order);
    if (is_new) {
        measure_speed();
    }
    if (perturbed_) {
        std::vector<Pair> points(reference.size());
        std::ranges::transform(reference, points.begin(), rounded<Real>);
        reference_ = {};
        reference_ = queue_.upload(points);
    }
}

/// True if the storage is new.
template <typename Real>
bool Painter<Real>::allocate(std::uint64_t pixels, std::uint64_t reserved_bytes) {
    const std::uint64_t bytes_per_pixel = 23 + sizeof(Pair) + (perturbed_ ? 4 : 0);
    const std::uint64_t limit = queue_.context().memory_limit();
    const std::uint64_t room = (limit - std::min(limit, reserved_bytes)) / bytes_per_pixel;
    const DeviceInfo& device = queue_.device().info();
    const std::uint64_t largest =
        std::min(device.compute_units * band_pixels_per_unit, device.max_buffer / 16);
    const std::uint64_t count = std::max<std::uint64_t>(pitch_, std::min({pixels, largest, room}));
    if (count <= storage_.xs.size() && storage_.xs.size() <= room) {
        return false;
    }
    storage_ = {};
    storage_ = {{queue_, count}, {queue_, count}, {queue_, count}, {queue_, perturbed_ ? count : 0},
                {queue_, count}, {queue_, count}};
    return true;
}

/// Times the worst case, a band whose every pixel is c = 0.
template <typename Real>
void Painter<Real>::measure_speed() {
    const auto pixels = std::min<std::uint64_t>(
        {storage_.xs.size(), pitch_ * row_order_.size(), 1024UL * queue_.device().info().compute_units});
    Pass pass{.width = pitch_,
              .pitch = pitch_,
              .rows = static_cast<std::uint32_t>(std::max<std::uint64_t>(1, pixels / pitch_)),
              .last = shortest_slice / 2,
              .reference_end = 1};
    reference_ = queue_.upload(std::array<Pair, 2>{});
    std::chrono::duration<double> time{};
    while (time < launch_budget / 100.0 && pass.last < longest_slice) {
        pass.limit = pass.last *= 2;
        // The first launch may include the driver's last stage of compiling.
        time = std::min(launch(pass).longest_launch, launch(pass).longest_launch);
    }
    iterations_per_launch_ =
        1.0 * pass.last * pass.rows * pitch_ * (launch_budget / (time + std::chrono::microseconds{1}));
}

template <typename Real>
Share Painter<Real>::paint(std::uint64_t top, std::uint64_t rows, io::Image& picture,
                           const std::stop_token& stop) {
    const Viewport& viewport = scene_->viewport;
    const std::uint64_t affordable = static_cast<std::uint64_t>(iterations_per_launch_) / shortest_slice;
    const std::uint64_t band_rows =
        std::max<std::uint64_t>(1, std::min(affordable, storage_.xs.size()) / pitch_);
    Pass pass{.step = rounded<Real>({viewport.pixel_width, -viewport.pixel_height}),
              .centre = perturbed_ ? rounded<Real>(absolute(viewport, {})) : Pair{},
              .width = static_cast<std::uint32_t>(picture.width),
              .pitch = pitch_,
              .limit = scene_->iteration_limit(),
              .samples = scene_->samples,
              .reference_end = static_cast<std::uint32_t>(reference_.size() - 1),
              .skips_interior = scene_->skips_interior ? 1U : 0U};
    Share share{.rows = rows};
    queue_.write(tallies_, std::array<std::uint32_t, tally_count>{});
    for (std::uint64_t row = top; row < top + rows; row += band_rows) {
        pass.top = static_cast<std::uint32_t>(row);
        pass.rows = static_cast<std::uint32_t>(std::min(band_rows, top + rows - row));
        for (pass.sample = 0; pass.sample < pass.samples; ++pass.sample) {
            const std::array offset = viewport.offset_of(sample_point(pass.sample));
            pass.origin = rounded<Real>(perturbed_ ? offset : absolute(viewport, offset));
            paint_sample(pass, stop, share);
        }
        fetch(row_order_.subspan(row, pass.rows), picture);
    }
    const std::vector<std::uint32_t> tallies = queue_.download(tallies_);
    share.inside = std::reduce(tallies.begin(), tallies.end());
    return share;
}

template <typename Real>
void Painter<Real>::paint_sample(Pass pass, const std::stop_token& stop, Share& share) {
    const double fitting =
        std::clamp<double>(iterations_per_launch_ / pass.rows / pitch_, block_, longest_slice);
    const std::uint32_t slice = static_cast<std::uint32_t>(fitting) / block_ * block_;
    const std::uint32_t end = pass.limit / block_ * block_;
    for (; !stop.stop_requested(); pass.first = pass.last) {
        pass.last = pass.first + std::min(slice, end - pass.first);
        share += launch(pass);
        if (pass.last == end || queue_.download(unfinished_).front() != launch_number_) {
            return;
        }
    }
    throw Cancelled{};
}

template <typename Real>
void Painter<Real>::fetch(std::span<const std::uint16_t> rows, io::Image& picture) const {
    const View<io::Rgb> pixels = storage_.pixels.slice(0, rows.size() * picture.width);
    if (std::ranges::adjacent_find(rows, [](int row, int next) { return next != row + 1; }) == rows.end()) {
        queue_.read(pixels, std::span{&picture.at(0, rows.front()), pixels.size()});
        return;
    }
    const std::vector<io::Rgb> band = queue_.download(pixels);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        std::copy_n(&band[index * picture.width], picture.width, &picture.at(0, rows[index]));
    }
}

/// Waits, and takes the time from the host's clock, since not every driver has a timer.
template <typename Real>
Share Painter<Real>::launch(Pass pass) {
    pass.number = ++launch_number_;
    const auto start = std::chrono::steady_clock::now();
    const Event event =
        queue_.submit(paint_, grid_of(pass.rows), pass, device_row_order_, reference_, storage_.xs,
                      storage_.ys, storage_.counts, storage_.positions, unfinished_, storage_.lights,
                      storage_.pixels.template as<std::uint8_t>(), tallies_);
    event.wait();
    return {.launches = 1,
            .busy = times_kernels_ ? event.duration() : std::chrono::nanoseconds{},
            .longest_launch = std::chrono::steady_clock::now() - start};
}

/// Work-items that run in step wait for the slowest, and those of a tile differ less than those of a row.
template <typename Real>
Grid Painter<Real>::grid_of(std::uint32_t rows) const {
    const Grid grid{pitch_ / lanes_, rows};
    const auto most = std::min<std::size_t>(128, paint_.max_group_size());
    const bool in_rows = is_cpu(queue_.device());
    const std::size_t width = std::min<std::size_t>(in_rows ? 16 : 8, most);
    return grid.in_groups_of(width, in_rows ? 1 : most / width).rounded_up();
}

template class Painter<float>;
template class Painter<double>;

} // namespace cleat::mandelbrot
