#include "apps/carve/milling/cuts.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace cleat::carve {
namespace {

/// Round numbers often put a wall exactly through the centres of cells. Moving all cuts by this share of the
/// stock, just over the rounding of a float, gives a slot one of its two walls and so its true width.
constexpr double tie_breaking_share = 5e-7;

/// A move that goes less far sideways is a plunge.
constexpr double least_run = 1e-9;

} // namespace

std::vector<Cut> cuts_in_stock(const Toolpath& toolpath, const ToolTable& tools, const Box& stock) {
    const double top = stock.high[2];
    const auto from_corner = [&](const Point& point) {
        return Point{point[0] - stock.low[0] - tie_breaking_share * stock.size(0),
                     point[1] - stock.low[1] - tie_breaking_share * stock.size(1), top - point[2]};
    };
    std::vector<Cut> cuts;
    for (const Move& move : toolpath.moves) {
        if (std::min(move.path.from[2], move.path.to[2]) >= top) {
            continue;
        }
        if (move.motion == Motion::blind) {
            throw Error{
                fmt::format("line {} of {}: the tool is at Z{:g}, under the stock's top at Z{:g}, on its "
                            "way to or from a place that only the machine knows",
                            move.line, toolpath.source, move.path.to[2], top),
                "raise Z before G28, G30 or G53, and give X and Y again before lowering it"};
        }
        const Tool& tool = tool_of(move, toolpath, tools);
        Box reach = stock.grown({tool.radius(), tool.radius(), 0});
        reach.low[2] = -HUGE_VAL;
        if (const auto part = clip(move.path, reach)) {
            cuts.push_back({{from_corner(part->from), from_corner(part->to)},
                            &tool,
                            move.line,
                            move.motion == Motion::rapid});
        }
    }
    return cuts;
}

Stroke stroke_of(const Cut& cut) {
    auto [from, to] = cut.path;
    if (from[2] > to[2]) {
        std::swap(from, to);
    }
    const double run = std::hypot(to[0] - from[0], to[1] - from[1]);
    const double drop = to[2] - from[2];
    const double length = std::hypot(run, drop);
    const bool is_plunge = run < least_run;
    const Tool& tool = *cut.tool;
    const std::array<double, 16> values{
        from[0],
        from[1],
        from[2],
        drop,
        is_plunge ? 1 : (to[0] - from[0]) / run,
        is_plunge ? 0 : (to[1] - from[1]) / run,
        is_plunge ? 0 : run,
        is_plunge ? 0 : 1 / run,
        is_plunge ? 0 : drop / length,
        is_plunge ? 1 : run / length,
        tool.radius(),
        tool.shape == ToolShape::ball ? tool.radius() : tool.corner,
        tool.shape == ToolShape::vbit ? 1 / std::tan(tool.angle * std::numbers::pi / 360) : 0,
        tool.flute,
        cut.is_rapid ? 1.0 : 0.0};
    Stroke stroke{};
    std::ranges::transform(values, stroke.begin(), [](double value) { return static_cast<float>(value); });
    return stroke;
}

} // namespace cleat::carve
