#include "apps/carve/milling/stock.hpp"

#include "apps/carve/tiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace cleat::carve {
namespace {

constexpr double most_cells = 1e9;
constexpr double fitted_floor = 1;
constexpr const char* give_stock = "give it as --stock=X0,Y0,Z0,X1,Y1,Z1";

double fitted_top(const Box& cuts, double highest_sideways) {
    if (cuts.low[2] < 0) {
        return 0;
    }
    return highest_sideways > cuts.low[2] ? highest_sideways : cuts.high[2];
}

} // namespace

StockGrid::StockGrid(const Box& stock, double spacing) : box{stock} {
    const bool has_cells = box.size(0) > 0 && box.size(1) > 0 && box.size(2) > 0 && spacing > 0;
    if (!has_cells) {
        throw Error{fmt::format("a stock of {:g} x {:g} x {:g} mm at a spacing of {:g} has no cells",
                                box.size(0), box.size(1), box.size(2), spacing),
                    give_stock};
    }
    const auto cells_along = [&](std::size_t axis) {
        return std::max(1.0, std::ceil(box.size(axis) / spacing - 1e-6));
    };
    const std::array counts{cells_along(0), cells_along(1)};
    require_grid_within(most_cells, counts, spacing, "cell");
    columns = static_cast<std::uint32_t>(counts[0]);
    rows = static_cast<std::uint32_t>(counts[1]);
}

double HeightMap::removed_volume() const {
    return std::accumulate(depths.begin(), depths.end(), 0.0) * grid.cell_width() * grid.cell_length();
}

const Tool& tool_of(const Move& move, const Toolpath& toolpath, const ToolTable& tools) {
    const Tool* tool = tools.find(move.tool);
    if (tool == nullptr) {
        throw Error{fmt::format("line {} of {}: the job cuts with {}, which no --tool describes", move.line,
                                toolpath.source,
                                move.tool == 0 ? "a tool that has no number" : fmt::format("T{}", move.tool)),
                    fmt::format("add it as in --tool T{}=flat:6", move.tool)};
    }
    if (tool->shape == ToolShape::sphere) {
        throw Error{"a sphere cuts only a grid of points",
                    "for G-code, use ball:DIAMETER; for a path of points, give --grid"};
    }
    return *tool;
}

Box fit_stock(const Toolpath& toolpath, const ToolTable& tools) {
    Box cuts;
    double highest_sideways = -HUGE_VAL;
    for (const auto& [path, line, tool, motion] : toolpath.moves) {
        if (motion == Motion::feed) {
            cuts.include(path.from);
            cuts.include(path.to);
            if (path.from[0] != path.to[0] || path.from[1] != path.to[1]) {
                highest_sideways = std::max(highest_sideways, path.to[2]);
            }
        }
    }
    const double top = fitted_top(cuts, highest_sideways);
    if (!(cuts.low[2] < top)) {
        throw Error{fmt::format("no stock can be fitted to {}, since it feeds {}", toolpath.source,
                                cuts.empty() ? "nowhere" : "at one height only"),
                    give_stock};
    }

    Box below_top = cuts;
    below_top.high[2] = top;
    Box stock;
    for (const Move& move : toolpath.moves) {
        const auto part = move.motion == Motion::feed ? clip(move.path, below_top) : std::nullopt;
        if (part && std::min(part->from[2], part->to[2]) < top) {
            const double radius = tool_of(move, toolpath, tools).radius();
            for (const Point& end : {part->from, part->to}) {
                stock.include({end[0] - radius, end[1] - radius, cuts.low[2] - fitted_floor});
                stock.include({end[0] + radius, end[1] + radius, top});
            }
        }
    }
    return stock;
}

} // namespace cleat::carve
