#include "apps/carve/tool.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string>

namespace cleat::carve {
namespace {

constexpr double largest_tool_size = 1e6;
constexpr const char* tool_examples =
    "write a tool like flat:6, ball:3.175,flute=12, bull:8,corner=1, vbit:12,angle=90 or sphere:10";

/// Removes the text up to and including the next `stop`, and returns it without the stop.
std::string_view take_until(std::string_view& text, char stop) {
    const std::string_view part = text.substr(0, text.find(stop));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

std::string lower_without_blanks(std::string_view text) {
    std::string plain;
    for (const char letter : text) {
        if (letter != ' ') {
            plain += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        }
    }
    return plain;
}

ToolShape parse_shape(std::string_view name) {
    using enum ToolShape;
    static const std::map<std::string_view, ToolShape> shapes{
        {"sphere", sphere},  {"flat", flat}, {"ball", ball},  {"bull", bull}, {"bullnose", bull},
        {"bull-nose", bull}, {"vbit", vbit}, {"v-bit", vbit}, {"v", vbit}};
    const auto found = shapes.find(name);
    if (found == shapes.end()) {
        throw Error{fmt::format("'{}' is not one of the shapes flat, ball, bull, vbit and sphere", name),
                    tool_examples};
    }
    return found->second;
}

double parse_tool_size(std::string_view name, std::string_view text) {
    double size = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, size).ptr != end || !(size > 0) || size > largest_tool_size) {
        throw Error{
            fmt::format("the tool's {} is '{}', not a number above 0 and up to a million", name, text),
            tool_examples};
    }
    return size;
}

void set_tool_property(Tool& tool, std::string_view shape, std::string_view text) {
    const std::string_view name = take_until(text, '=');
    if (name == "corner" && (tool.shape == ToolShape::bull || tool.shape == ToolShape::flat)) {
        tool.shape = ToolShape::bull;
        tool.corner = parse_tool_size(name, text);
    } else if (name == "angle" && tool.shape == ToolShape::vbit) {
        tool.angle = parse_tool_size(name, text);
    } else if (name == "flute" && tool.shape != ToolShape::sphere) {
        tool.flute = parse_tool_size(name, text);
    } else {
        throw Error{fmt::format("a {} tool has no property '{}'", shape, name), tool_examples};
    }
}

} // namespace

Tool parse_tool(std::string_view text) {
    const std::string plain = lower_without_blanks(text);
    std::string_view rest = plain;
    const std::string_view shape = take_until(rest, ':');
    Tool tool{.shape = parse_shape(shape), .diameter = parse_tool_size("diameter", take_until(rest, ','))};
    while (!rest.empty()) {
        set_tool_property(tool, shape, take_until(rest, ','));
    }
    if (tool.shape == ToolShape::bull && (tool.corner == 0 || tool.corner > tool.radius())) {
        throw Error{fmt::format("'{}' needs a corner radius of at most {}", text, tool.radius()),
                    tool_examples};
    }
    if (tool.shape == ToolShape::vbit && (tool.angle < 1 || tool.angle >= 180)) {
        throw Error{fmt::format("'{}' needs an angle from 1 to under 180 degrees", text), tool_examples};
    }
    return tool;
}

const Tool* ToolTable::find(std::uint32_t number) const {
    if (const auto found = by_number.find(number); found != by_number.end()) {
        return &found->second;
    }
    return others ? &*others : nullptr;
}

void ToolTable::add(std::string_view text) {
    if (text.find('=') >= text.find(':')) {
        if (others) {
            throw Error{"two tools have no T number", "number them, as in --tool T1=flat:6 --tool T2=ball:3"};
        }
        others = parse_tool(text);
        return;
    }
    const std::string label = lower_without_blanks(take_until(text, '='));
    const char* const end = label.data() + label.size();
    std::uint32_t number = 0;
    const auto [stop, error] = std::from_chars(label.data() + (label.starts_with('t') ? 1 : 0), end, number);
    if (stop != end || error != std::errc{}) {
        throw Error{fmt::format("'{}' is not a tool number", label), "write it like T2=ball:3"};
    }
    if (!by_number.emplace(number, parse_tool(text)).second) {
        throw Error{fmt::format("T{} is given twice", number)};
    }
}

} // namespace cleat::carve
