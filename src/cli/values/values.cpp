#include "cli/values/values.hpp"

#include "base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

namespace cleat::cli {
namespace {

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        words.push_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return words;
}

/// Reads the number that `text` starts with, and removes it. NaN if there is none.
double take_number(std::string_view& text) {
    text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    double number = NAN;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return number;
}

} // namespace

std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t least,
                          std::uint64_t most) {
    std::string digits{text};
    for (std::size_t comma = digits.size(); comma > 4 && digits[comma - 4] == ',';) {
        digits.erase(comma -= 4, 1);
    }
    std::string_view rest = digits;
    const double count = take_number(rest);
    const bool is_count = rest.empty() && count >= 0 && count <= largest_count && count == std::floor(count);
    if (!is_count) {
        throw BadValue{flag, fmt::format("'{}' is not a whole number from 0 to 2^53 - 1", text)};
    }
    const auto whole = static_cast<std::uint64_t>(count);
    if (whole < least || whole > most) {
        throw BadValue{flag, fmt::format("{} is not from {} to {}", base::with_commas(whole),
                                         base::with_commas(least), base::with_commas(most))};
    }
    return whole;
}

std::uint64_t parse_bytes(std::string_view flag, std::string_view text) {
    std::string_view rest = text;
    double size = take_number(rest);
    std::string unit{trimmed(rest)};
    std::ranges::transform(unit, unit.begin(), [](unsigned char letter) { return std::tolower(letter); });
    rest = unit;
    if (const std::size_t power =
            rest.empty() ? std::string::npos : std::string_view{"kmgt"}.find(rest.front());
        power != std::string::npos) {
        size = std::ldexp(size, 10 * static_cast<int>(power + 1));
        rest.remove_prefix(rest.substr(1) == "ib" ? 2 : 1);
    }
    const bool is_size = (rest.empty() || rest == "b") && size >= 1 && size <= largest_count;
    if (!is_size) {
        throw BadValue{flag, fmt::format("'{}' is not a size such as 64M or 1.5G", text)};
    }
    return static_cast<std::uint64_t>(size);
}

std::array<std::uint64_t, 2> parse_sides(std::string_view flag, std::string_view text, std::uint64_t least,
                                         std::uint64_t most) {
    const std::vector<std::string_view> sides = split(text, "xX");
    if (sides.size() != 2 || sides[0].empty() || sides[1].empty()) {
        throw BadValue{flag, fmt::format("'{}' is not a size such as 40x30", text)};
    }
    return {parse_count(flag, sides[0], least, most), parse_count(flag, sides[1], least, most)};
}

std::vector<std::uint64_t> parse_shape(std::string_view flag, std::string_view text, std::size_t most) {
    std::vector<std::uint64_t> shape;
    for (const std::string_view word : split(text, ",xX")) {
        if (word.size() == 3 && word.front() == '0') {
            throw BadValue{flag, fmt::format("in '{}', commas separate dimensions, not thousands", text)};
        }
        shape.push_back(parse_count(flag, word));
    }
    if (shape.size() > most) {
        throw BadValue{flag, fmt::format("'{}' has more than {} dimensions", text, most)};
    }
    return shape;
}

std::vector<double> parse_lengths(std::string_view flag, std::string_view text, std::size_t count,
                                  std::string_view separators, std::string_view form) {
    const std::vector<std::string_view> words = split(text, separators);
    std::vector<double> lengths;
    for (std::string_view word : words) {
        lengths.push_back(take_number(word));
        if (words.size() != count || !word.empty() || !(std::abs(lengths.back()) <= largest_length)) {
            throw BadValue{flag, fmt::format("'{}' is not {}", text, form)};
        }
    }
    return lengths;
}

} // namespace cleat::cli
