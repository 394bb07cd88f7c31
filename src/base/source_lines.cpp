#include "base/source_lines.hpp"

#include <fmt/format.h>

#include <charconv>
#include <iomanip>
#include <sstream>

namespace cleat::base {
namespace {

constexpr std::string_view unnamed_file = "<kernel>";

/// "file:line" for a line of the source, counted from 1.
std::string place_of_line(std::string_view source, std::size_t wanted) {
    std::istringstream lines{std::string{source}};
    std::string file{unnamed_file};
    std::size_t number = 1;
    std::string line;
    for (std::size_t passed = 1; passed < wanted && std::getline(lines, line); ++passed) {
        ++number;
        if (line.starts_with("#line ")) {
            std::istringstream{line.substr(sizeof "#line")} >> number >> std::quoted(file);
        }
    }
    return fmt::format("{}:{}", file, number);
}

} // namespace

std::string apply_line_directives(std::string_view log, std::string_view source) {
    const std::string marker = fmt::format("{}:", unnamed_file);
    std::string placed;
    for (std::size_t at = log.find(marker); at != std::string_view::npos; at = log.find(marker)) {
        placed += log.substr(0, at);
        log.remove_prefix(at + marker.size());
        std::size_t line = 0;
        const char* end = std::from_chars(log.data(), log.data() + log.size(), line).ptr;
        log.remove_prefix(static_cast<std::size_t>(end - log.data()));
        placed += line == 0 ? marker : place_of_line(source, line);
    }
    return placed.append(log);
}

} // namespace cleat::base
