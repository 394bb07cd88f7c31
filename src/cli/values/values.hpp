// The numbers in flags, as people type them. Each function throws BadValue for anything else.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cleat::cli {

/// Wrong usage of a flag.
class BadValue : public std::runtime_error {
public:
    BadValue(std::string_view flag, const std::string& cause)
        : std::runtime_error{std::string{flag} + ": " + cause} {}
};

/// Up to here, a double holds every whole number.
inline constexpr std::uint64_t largest_count = (std::uint64_t{1} << 53) - 1;

inline constexpr double largest_length = 1e12;

/// "1024000000", "1,024,000,000" or "1.024e9".
std::uint64_t parse_count(std::string_view flag, std::string_view text, std::uint64_t least = 0,
                          std::uint64_t most = largest_count);

/// "64M", "1.5G", "512 MiB": powers of 1024.
std::uint64_t parse_bytes(std::string_view flag, std::string_view text);

/// "1024x768".
std::array<std::uint64_t, 2> parse_sides(std::string_view flag, std::string_view text,
                                         std::uint64_t least = 0, std::uint64_t most = largest_count);

/// "640,480" or "640x480", with `most` dimensions or fewer.
std::vector<std::uint64_t> parse_shape(std::string_view flag, std::string_view text, std::size_t most);

/// Exactly `count` numbers, between any of the `separators`. A message calls them `form`.
std::vector<double> parse_lengths(std::string_view flag, std::string_view text, std::size_t count,
                                  std::string_view separators, std::string_view form);

} // namespace cleat::cli
