// The moves that can reach the stock, for the host and for the device.
#pragma once

#include "apps/carve/milling/stock.hpp"

namespace cleat::carve {

/// Its x and y count from the stock's lowest corner, and its z is the depth under the top.
struct Cut {
    Segment path;
    const Tool* tool;
    std::uint32_t line;
    bool is_rapid;
};

/// In the job's order, and clipped to where the tool is over the stock and under its top.
std::vector<Cut> cuts_in_stock(const Toolpath& toolpath, const ToolTable& tools, const Box& stock);

/// A cut as cutter.cl reads it.
using Stroke = std::array<float, 16>;

Stroke stroke_of(const Cut& cut);

} // namespace cleat::carve
