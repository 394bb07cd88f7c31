#pragma once

#include "apps/mandelbrot/orbit.hpp"

#include <cleat/queue.hpp>

namespace cleat::mandelbrot {

/// For each compute unit. A launch ends by waiting for its slowest orbits, and in a band this large that is a
/// small part of its time.
inline constexpr std::uint64_t band_pixels_per_unit = 1 << 17;

/// What one device did for a picture.
struct Share {
    std::uint64_t rows = 0;
    std::uint64_t inside = 0; ///< pixel centres that never escaped
    std::uint64_t launches = 0;
    std::chrono::nanoseconds busy{}; ///< in kernels; needs QueueOptions::timing
    std::chrono::nanoseconds longest_launch{};

    Share& operator+=(const Share& other);
};

/// Paints rows of pictures on one device, by one method. Real is that method's float or double.
///
/// One orbit alone can outlast a display's watchdog, so launches are sliced in time: each takes a band's
/// orbits only as far as fits into `launch_budget` if none of them escapes.
template <typename Real>
class Painter {
public:
    static constexpr std::chrono::milliseconds launch_budget{50};

    Painter(const Context& context, bool perturbed, const QueueOptions& options);

    bool is_perturbed() const { return perturbed_; }

    /// Iterations a second where no orbit escapes, as prepare() has measured it.
    double speed() const {
        return iterations_per_launch_ / std::chrono::duration<double>{launch_budget}.count();
    }

    /// Gets ready for a scene, whose rows are painted in `row_order`. Both must outlive the painting.
    void prepare(const Scene& scene, const Orbit& reference, std::span<const std::uint16_t> row_order);

    /// Paints the rows from row_order[top] on. Throws Cancelled when asked to stop.
    Share paint(std::uint64_t top, std::uint64_t rows, io::Image& picture, const std::stop_token& stop);

private:
    using Pair = std::array<Real, 2>;

    /// One launch: some iterations of one sample of each pixel in a band of rows. painter.cl has its twin.
    struct Pass {
        Pair origin{}; ///< pixel (i, j) stands for centre + origin + (i, j) * step
        Pair step{};
        Pair centre{}; ///< 0 without perturbation
        std::uint32_t width = 0;
        std::uint32_t pitch = 0; ///< the width in whole lanes
        std::uint32_t top = 0;
        std::uint32_t rows = 0;
        std::uint32_t first = 0; ///< iterations done before the launch
        std::uint32_t last = 0;  ///< and after it
        std::uint32_t limit = 0;
        std::uint32_t sample = 0;
        std::uint32_t samples = 1;
        std::uint32_t reference_end = 0;
        std::uint32_t skips_interior = 0;
        std::uint32_t number = 0;
    };

    /// What the kernel keeps for each pixel of a band.
    struct Storage {
        Buffer<Real> xs;
        Buffer<Real> ys;
        Buffer<std::uint32_t> counts;
        Buffer<std::uint32_t> positions;
        Buffer<std::array<float, 4>> lights;
        Buffer<io::Rgb> pixels;
    };

    bool allocate(std::uint64_t pixels, std::uint64_t reserved_bytes);
    void measure_speed();
    void paint_sample(Pass pass, const std::stop_token& stop, Share& share);
    void fetch(std::span<const std::uint16_t> rows, io::Image& picture) const;
    Share launch(Pass pass);
    Grid grid_of(std::uint32_t rows) const;

    Queue queue_;
    bool times_kernels_;
    bool perturbed_;
    std::uint32_t lanes_;
    std::uint32_t block_; ///< iterations between two tests for escape
    Kernel paint_;

    Storage storage_;
    Buffer<std::uint16_t> device_row_order_;
    Buffer<Pair> reference_;
    Buffer<std::uint32_t> unfinished_;
    Buffer<std::uint32_t> tallies_; ///< of pixels inside; many, so that few work-items meet at one
    std::uint32_t launch_number_ = 0;
    double iterations_per_launch_ = 0; ///< over all pixels

    const Scene* scene_ = nullptr;
    std::span<const std::uint16_t> row_order_;
    std::uint32_t pitch_ = 0;
};

} // namespace cleat::mandelbrot
