#include "apps/carve/milling/shading.hpp"

#include <algorithm>

namespace cleat::carve {
namespace {

using Colour = std::array<float, 3>;

constexpr std::size_t longest_picture_side = 4096;
constexpr Colour uncut_colour{238, 214, 170};
constexpr Colour deepest_colour{190, 130, 76};
constexpr Colour hole_colour{28, 36, 48};

/// A unit vector towards a low light, which brings out shallow marks.
constexpr std::array<float, 3> light{-0.48F, 0.64F, 0.6F};
constexpr float ambient_light = 0.3F;

class Shader {
public:
    explicit Shader(const HeightMap& part)
        : part_{part}, thickness_{static_cast<float>(part.grid.box.size(2))},
          deepest_{std::max(std::ranges::max(part.depths), 1e-6F)},
          two_widths_{static_cast<float>(2 * part.grid.cell_width())}, two_lengths_{static_cast<float>(
                                                                           2 * part.grid.cell_length())} {}

    /// The average over the square of cells from a corner on, as far as the stock goes.
    io::Rgb pixel(std::size_t first_column, std::size_t first_row, std::size_t side) const {
        const std::size_t columns = std::min(side, part_.grid.columns - first_column);
        const std::size_t rows = std::min(side, part_.grid.rows - first_row);
        Colour total{};
        for (std::size_t cell = 0; cell < columns * rows; ++cell) {
            const Colour colour = colour_at(first_column + cell % columns, first_row + cell / columns);
            std::ranges::transform(total, colour, total.begin(), std::plus{});
        }
        const auto average = [&](float sum) {
            return static_cast<std::uint8_t>(std::min(sum / static_cast<float>(columns * rows), 255.0F));
        };
        return {average(total[0]), average(total[1]), average(total[2])};
    }

private:
    Colour colour_at(std::size_t column, std::size_t row) const {
        const float depth = part_.depth(column, row);
        if (depth >= thickness_) {
            return hole_colour;
        }
        const float right = part_.depth(std::min<std::size_t>(column + 1, part_.grid.columns - 1), row);
        const float left = part_.depth(column == 0 ? 0 : column - 1, row);
        const float back = part_.depth(column, std::min<std::size_t>(row + 1, part_.grid.rows - 1));
        const float front = part_.depth(column, row == 0 ? 0 : row - 1);
        const float normal_x = (right - left) / two_widths_;
        const float normal_y = (back - front) / two_lengths_;
        const float facing = (normal_x * light[0] + normal_y * light[1] + light[2]) /
                             std::sqrt(normal_x * normal_x + normal_y * normal_y + 1);
        const float brightness = ambient_light + std::max(facing, 0.0F);
        Colour colour{};
        std::ranges::transform(uncut_colour, deepest_colour, colour.begin(), [&](float uncut, float deepest) {
            return brightness * (uncut + (deepest - uncut) * depth / deepest_);
        });
        return colour;
    }

    const HeightMap& part_;
    float thickness_;
    float deepest_;
    float two_widths_;
    float two_lengths_;
};

} // namespace

io::Image shade(const HeightMap& part) {
    const StockGrid& grid = part.grid;
    const std::size_t side = (std::max(grid.columns, grid.rows) - 1) / longest_picture_side + 1;
    io::Image image{.width = (grid.columns - 1) / side + 1, .height = (grid.rows - 1) / side + 1};
    image.pixels.resize(image.width * image.height);
    const Shader shader{part};
    for (std::size_t y = 0; y < image.height; ++y) {
        for (std::size_t x = 0; x < image.width; ++x) {
            image.at(x, image.height - 1 - y) = shader.pixel(x * side, y * side, side);
        }
    }
    return image;
}

} // namespace cleat::carve
