#pragma once

#include "apps/window/window.hpp"

#include <gmpxx.h>

#include <array>
#include <optional>
#include <string_view>

namespace cleat::mandelbrot {

/// A pixel's size stays within these bounds, since distances between pixels are doubles.
inline constexpr double finest_pixel = 1e-300;
inline constexpr double farthest = 1e6; ///< for a pixel's size, and for the centre's coordinates

/// Enough to tell the finest pixels apart, with room to spare.
inline constexpr mp_bitcnt_t coordinate_bits = 1152;

/// A decimal number with any number of digits, or nothing if it is not one or is beyond `farthest`.
std::optional<mpf_class> parse_coordinate(std::string_view text);

/// A rectangle of the complex plane, cut into pixels. The imaginary axis points up.
struct Viewport {
    window::Size size;
    mpf_class centre_x{0, coordinate_bits};
    mpf_class centre_y{0, coordinate_bits};
    double pixel_width = 0;
    double pixel_height = 0;

    /// With square pixels.
    static Viewport around(const mpf_class& x, const mpf_class& y, double width, window::Size size);

    /// From X0, X1, Y0 and Y1.
    static Viewport between(const std::array<mpf_class, 4>& edges, window::Size size);

    double width() const { return pixel_width * static_cast<double>(size.width); }
    double finest_step() const { return std::min(pixel_width, pixel_height); }

    /// "X,Y", with the digits that this depth needs.
    std::string centre_text() const;

    /// How far a point of the picture lies from the centre, in the plane.
    std::array<double, 2> offset_of(window::Point point) const;

    /// Pulls the picture by so many pixels.
    void pan(window::Point by);

    /// Enlarges the picture around a point, which stays where it is. Pixels do not get finer than `finest`.
    void zoom(double factor, window::Point fixed, double finest);

    /// Where the picture of another viewport lies in this one's.
    window::Placement placement_of(const Viewport& other) const;
};

} // namespace cleat::mandelbrot
