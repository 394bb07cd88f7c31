#include "apps/som/files/pictures.hpp"

#include "apps/som/files/lettering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cleat::som {
namespace {

constexpr io::Rgb paper{255, 255, 255};

/// From dark blue at 0 to yellow at 1, ever lighter, so that it reads in grey too. NaN is grey.
io::Rgb heat_colour(double share) {
    if (std::isnan(share)) {
        return {226, 226, 226};
    }
    constexpr std::array<io::Rgb, 5> stops{
        {{24, 20, 76}, {44, 84, 150}, {40, 148, 144}, {124, 200, 92}, {252, 236, 80}}};
    const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const auto mix = [&](std::uint8_t io::Rgb::*channel) {
        return static_cast<std::uint8_t>(
            std::lerp(stops[below].*channel, stops[below + 1].*channel, place - static_cast<double>(below)));
    };
    return {mix(&io::Rgb::r), mix(&io::Rgb::g), mix(&io::Rgb::b)};
}

/// Four digits, or as many more as tell the two ends of a scale apart.
std::array<std::string, 2> scale_ends(double least, double greatest) {
    std::array<std::string, 2> ends;
    for (int digits = 4; digits <= 9 && ends[0] == ends[1]; ++digits) {
        ends = {fmt::format("{:.{}g}", least, digits), fmt::format("{:.{}g}", greatest, digits)};
        if (least == greatest) {
            break;
        }
    }
    return ends;
}

/// The unit that covers a point, which is measured in units from the map's top left corner.
std::uint32_t unit_at(const Lattice& lattice, double x, double y) {
    double row = std::floor(y);
    double column = std::floor(x);
    if (lattice.hexagonal) {
        const double pitch = std::sqrt(0.75);
        const double upper = std::floor(y / pitch - 2.0 / 3);
        double nearest = INFINITY;
        for (const double candidate : {upper, upper + 1}) {
            const double across = x - std::abs(std::fmod(candidate, 2)) / 2;
            const double distance =
                std::hypot(across - std::floor(across) - 0.5, y - (candidate + 2.0 / 3) * pitch);
            if (distance < nearest) {
                nearest = distance;
                row = candidate;
                column = std::floor(across);
            }
        }
    }
    const bool inside = row >= 0 && row < lattice.rows && column >= 0 && column < lattice.columns;
    return inside ? static_cast<std::uint32_t>(row * lattice.columns + column) : no_unit;
}

/// Draws panels of one size.
class PanelPainter {
public:
    /// The map's longer side takes about `side` pixels, and a dot of a letter takes `dot`.
    PanelPainter(const Lattice& lattice, std::size_t side, std::size_t dot) : dot_{dot} {
        const double across = lattice.columns + (lattice.hexagonal ? 0.5 : 0);
        const double down = lattice.hexagonal ? (lattice.rows + 1.0 / 3) * std::sqrt(0.75) : lattice.rows;
        double zoom = static_cast<double>(side) / std::max(across, down);
        zoom = zoom > 1 ? std::round(zoom) : zoom;
        map_width_ = static_cast<std::size_t>(std::ceil(across * zoom));
        inner_width_ = std::max(map_width_, side);
        map_height_ = static_cast<std::size_t>(std::ceil(down * zoom));
        for (std::size_t y = 0; y < map_height_; ++y) {
            for (std::size_t x = 0; x < map_width_; ++x) {
                units_.push_back(unit_at(lattice, (static_cast<double>(x) + 0.5) / zoom,
                                         (static_cast<double>(y) + 0.5) / zoom));
            }
        }
    }

    /// A blank picture with room for so many panels.
    io::Image sheet(std::size_t across, std::size_t down) const {
        return {across * width(), down * height(), std::vector(across * width() * down * height(), paper)};
    }

    /// Into the sheet's place number `index`. `values` has one for each unit.
    void draw(io::Image& image, std::size_t index, std::string_view title,
              std::span<const float> values) const {
        const std::size_t across = image.width / width();
        const std::size_t left = index % across * width() + margin();
        const std::size_t top = index / across * height() + margin();
        float least = NAN;
        float greatest = NAN;
        for (const float value : values) {
            least = std::fmin(least, value);
            greatest = std::fmax(greatest, value);
        }
        std::vector<io::Rgb> colours(values.size());
        std::ranges::transform(values, colours.begin(), [&](double value) {
            return heat_colour((value - least) / (greatest > least ? greatest - least : 1));
        });
        draw_text(image, {left, top, inner_width_, dot_}, title);
        for (std::size_t pixel = 0; pixel < units_.size(); ++pixel) {
            if (units_[pixel] != no_unit) {
                image.at(left + pixel % map_width_, top + line() + pixel / map_width_) =
                    colours[units_[pixel]];
            }
        }
        draw_scale(image, left, top + line() + map_height_, scale_ends(least, greatest));
    }

private:
    std::size_t line() const { return line_height * dot_; }
    std::size_t margin() const { return line() / 2; }
    std::size_t width() const { return inner_width_ + 2 * margin(); }
    std::size_t height() const { return map_height_ + 3 * line() + 2 * margin(); }

    void draw_scale(io::Image& image, std::size_t left, std::size_t top,
                    const std::array<std::string, 2>& ends) const {
        for (std::size_t x = 0; x < inner_width_; ++x) {
            const io::Rgb colour =
                heat_colour(static_cast<double>(x) / static_cast<double>(inner_width_ - 1));
            for (std::size_t y = line() / 4; y < line() * 3 / 4; ++y) {
                image.at(left + x, top + y) = colour;
            }
        }
        // Part of a number would mislead, so both ends appear whole or not at all.
        const std::size_t step = letter_width * dot_;
        if ((ends[0].size() + 1 + ends[1].size()) * step <= inner_width_) {
            const std::size_t last_width = ends[1].size() * step;
            draw_text(image, {left, top + line(), inner_width_, dot_}, ends[0]);
            draw_text(image, {left + inner_width_ - last_width, top + line(), last_width, dot_}, ends[1]);
        }
    }

    std::size_t dot_;
    std::size_t map_width_ = 0;
    std::size_t map_height_ = 0;
    std::size_t inner_width_ = 0;
    std::vector<std::uint32_t> units_; ///< for each pixel of the map
};

io::Image draw_single_panel(const Lattice& lattice, std::string_view title, std::span<const float> values) {
    const std::size_t side =
        std::clamp<std::size_t>(std::size_t{2} * std::max(lattice.rows, lattice.columns), 720, 4096);
    const PanelPainter painter{lattice, side, side / 360};
    io::Image image = painter.sheet(1, 1);
    painter.draw(image, 0, title, values);
    return image;
}

} // namespace

io::Image draw_u_matrix(const Model& model) {
    return draw_single_panel(model.lattice, "U-matrix: mean distance to the neighbours", model.u_matrix());
}

io::Image draw_hits(const Lattice& lattice, const Placement& placement) {
    std::vector<float> hits(placement.hits.size());
    std::ranges::transform(placement.hits, hits.begin(),
                           [](std::uint64_t count) { return count == 0 ? NAN : static_cast<float>(count); });
    return draw_single_panel(lattice, "Hits: rows on each unit (grey: none)", hits);
}

io::Image draw_component_planes(const Model& model, std::span<const std::string> names) {
    const std::size_t planes = std::min<std::size_t>(model.features, 1024);
    const bool few = planes <= 36;
    const PanelPainter painter{model.lattice, few ? 300U : 102U, few ? 2U : 1U};
    const auto across = static_cast<std::size_t>(std::ceil(std::sqrt(planes)));
    io::Image image = painter.sheet(across, (planes + across - 1) / across);
    std::vector<float> values(model.lattice.units());
    for (std::size_t feature = 0; feature < planes; ++feature) {
        for (std::uint32_t unit = 0; unit < values.size(); ++unit) {
            values[unit] = model.scaling.undo(feature, model.unit(unit)[feature]);
        }
        painter.draw(image, feature, fmt::format("{} {}", feature + 1, names[feature]), values);
    }
    return image;
}

} // namespace cleat::som
