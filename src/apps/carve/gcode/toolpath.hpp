// Three-axis G-code, turned into straight moves.
#pragma once

#include "apps/carve/geometry.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cleat::carve {

enum class Motion : std::uint8_t {
    rapid,
    feed,
    blind ///< to or from a place that the file does not give, such as home: only the height is known
};

/// Of the tool's tip. A tool that comes down from clear above has both ends at the place where it arrives.
struct Move {
    Segment path;
    std::uint32_t line = 0; ///< in the file, from 1
    std::uint32_t tool = 0; ///< the T number, or 0 before the first
    Motion motion = Motion::rapid;
};

struct Toolpath {
    std::string source; ///< for messages: "'job.nc'" with its quotes
    std::vector<Move> moves;
    double seconds = 0; ///< at the programmed rates, without acceleration and tool changes
    std::vector<std::string> warnings;
};

struct GcodeOptions {
    std::uint64_t until = UINT64_MAX;          ///< the last line to run
    bool block_delete = false;                 ///< skips the lines that start with a slash
    double rapid_rate = 5000;                  ///< mm/min
    std::map<std::size_t, Point> work_offsets; ///< by index, from 0 for G54 to 8 for G59.3
};

/// The index of a work offset such as "G55" or "G59.1". Throws Error for another name.
std::size_t work_offset_index(std::string_view name);

/// Throws Error, with the line, for a fault and for all that would change the geometry and is not supported.
Toolpath interpret_gcode(std::string_view text, const std::string& source, const GcodeOptions& options = {});

struct GcodeFile {
    std::string text;
    std::string source;
};

/// "-" is standard input.
GcodeFile read_gcode(const std::string& path);

} // namespace cleat::carve
