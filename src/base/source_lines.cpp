#include "base/source_lines.hpp"

#include <fmt/format.h>

#include <charconv>
#include <iomanip>
#include <map>
#include <sstream>

namespace cleat::base {
namespace {

constexpr std::string_view unnamed_file = "<kernel>";

/// What a #line directive says about the lines below it.
struct Origin {
    std::string file{unnamed_file};
    std::uint32_t line = 1;
};

/// By the first line of the source that each applies to, counted from 1.
std::map<std::uint64_t, Origin> origins_in(std::string_view source) {
    std::map<std::uint64_t, Origin> origins;
    std::istringstream lines{std::string{source}};
    std::uint64_t next = 2;
    for (std::string line; std::getline(lines, line); ++next) {
        if (!line.starts_with("#line ")) {
            continue;
        }
        Origin origin = origins.empty() ? Origin{} : origins.rbegin()->second;
        if (std::istringstream words{line.substr(sizeof "#line")}; words >> origin.line) {
            if ((words >> std::ws).peek() == '"') {
                words >> std::quoted(origin.file);
            }
            origins[next] = std::move(origin);
        }
    }
    return origins;
}

} // namespace

std::string line_directive(std::string_view file) {
    std::string directive = "#line 1 \"";
    for (const char letter : file) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool needs_backslash = letter == '"' || letter == '\\' || letter == '?'; // "??/" is a trigraph
        directive += byte < ' ' ? fmt::format("\\{:03o}", byte)
                                : fmt::format("{}{}", needs_backslash ? "\\" : "", letter);
    }
    return directive + "\"\n";
}

std::string apply_line_directives(std::string_view log, std::string_view source) {
    const std::map<std::uint64_t, Origin> origins = origins_in(source);
    const std::string marker = fmt::format("{}:", unnamed_file);
    std::string placed;
    for (std::size_t at = log.find(marker); at != std::string_view::npos; at = log.find(marker)) {
        placed += log.substr(0, at);
        log.remove_prefix(at + marker.size());
        std::uint32_t line = 0;
        const char* end = std::from_chars(log.data(), log.data() + log.size(), line).ptr;
        const auto below = origins.upper_bound(line);
        if (below == origins.begin()) {
            placed += marker;
            continue;
        }
        log.remove_prefix(static_cast<std::size_t>(end - log.data()));
        const auto& [first, origin] = *std::prev(below);
        placed += fmt::format("{}:{}", origin.file, line - first + origin.line);
    }
    return placed.append(log);
}

} // namespace cleat::base
