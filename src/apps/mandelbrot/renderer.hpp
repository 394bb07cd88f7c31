#pragma once

#include "apps/mandelbrot/painter.hpp"

#include <cleat/team.hpp>

namespace cleat::mandelbrot {

struct Rendering {
    io::Image picture;
    Method method = Method::floats;
    std::vector<Share> shares; ///< in the order of the team's devices
    std::chrono::duration<double> time{};

    /// The pixel centres with |z|^2 <= 4 after every iteration.
    std::uint64_t inside() const;
};

/// Renders scenes, one at a time, on a team whose devices take rows as fast as they can paint them.
class Renderer {
public:
    /// Throws if the team lists a device twice.
    explicit Renderer(Team team, const QueueOptions& options = {});

    const std::vector<Device>& devices() const { return team_.devices(); }

    /// `progress` counts rows. Throws Cancelled when asked to stop.
    Rendering render(const Scene& scene, const Progress& progress = {}, const std::stop_token& stop = {});

private:
    /// What a device keeps from one picture to the next: one painter, for the last method.
    struct Easel {
        std::optional<Painter<float>> in_floats;
        std::optional<Painter<double>> in_doubles;

        /// None unless it has a painter for this method.
        std::optional<double> speed_in(Method method) const;
    };

    std::size_t index_of(const Device& device) const;

    Team team_;
    QueueOptions options_;
    std::vector<Easel> easels_;
};

} // namespace cleat::mandelbrot
