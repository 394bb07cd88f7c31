#pragma once

#include "apps/ants/colony.hpp"
#include "apps/window/window.hpp"

namespace cleat::ants {

/// Which part of the world a picture shows.
struct Camera {
    window::Size size;
    window::Point centre; ///< in cells from the world's top left corner
    double zoom = 1;      ///< pixels per cell

    /// Shows all of the colony's world.
    static Camera overview(const Colony& colony, window::Size size);

    /// The place in the world under a pixel.
    window::Point place_of(window::Point pixel) const;
};

/// Draws a colony on its device. Only the finished picture comes to the host.
class Artist {
public:
    explicit Artist(const Colony& colony);

    /// The picture is valid until the next call, which allocates only if the camera's size has changed.
    const io::Image& draw(const Camera& camera);

private:
    const Colony& colony_;
    Program program_;
    Kernel draw_ants_ = program_.kernel("draw_ants");
    Kernel draw_world_ = program_.kernel("draw_world");
    Buffer<std::uint32_t> cover_; ///< for each pixel and target, how much of the pixel such ants cover
    Buffer<io::Rgb> pixels_;
    io::Image picture_;
};

} // namespace cleat::ants
