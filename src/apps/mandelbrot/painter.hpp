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
    std::chrono::nanoseconds busy{};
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

    Painter(const Context& context, bool perturbed);

    bool is_perturbed() const { return perturbed_; }

    /// Gets ready for a scene, which must outlive its painting. Allocates only if the buffers are too small.
    void prepare(const Scene& scene, const Orbit& reference);

    /// Throws Cancelled when asked to stop.
    Share paint(std::uint64_t top, std::uint64_t rows, io::Image& picture, const std::stop_token& stop);

private:
    using Pair = std::array<Real, 2>;

    /// One sample of each pixel in some rows.
    struct Band {
        std::uint32_t top = 0;
        std::uint32_t rows = 0;
        Pair origin{};
        Pair step{};
        std::uint32_t limit = 0;
        bool skips_interior = false;
    };

    /// What the kernels keep for each pixel of a band.
    struct Storage {
        Buffer<Real> xs;
        Buffer<Real> ys;
        Buffer<std::uint32_t> counts;
        Buffer<Pair> deltas;
        Buffer<std::uint32_t> positions;
        Buffer<std::array<float, 4>> lights;
        Buffer<std::uint8_t> inside;
        Buffer<io::Rgb> pixels;
    };

    void allocate(std::uint64_t pixels, std::uint64_t reserved_bytes);
    void measure_speed();
    void follow_orbits(const Band& band, const std::stop_token& stop, Share& share);
    Event iterate(const Band& band, std::uint32_t first, std::uint32_t last);
    Event shade(const Band& band, std::uint32_t sample);
    Grid grid_of(const Band& band) const;
    void settle(Share& share);

    Queue queue_;
    bool perturbed_;
    std::uint32_t lanes_;
    Program program_;
    Kernel iterate_ = program_.kernel("iterate");
    Kernel shade_ = program_.kernel("shade");

    Storage storage_;
    Buffer<Pair> reference_;
    Buffer<std::uint32_t> unfinished_;
    std::vector<Event> launches_; ///< whose time has yet to be counted
    std::uint32_t launch_number_ = 0;
    double iterations_per_launch_ = 0; ///< over all pixels

    const Scene* scene_ = nullptr;
    std::uint32_t pitch_ = 0; ///< the width in whole lanes
};

} // namespace cleat::mandelbrot
