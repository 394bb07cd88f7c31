#include "base/units.hpp"

#include <fmt/format.h>

#include <array>

namespace cleat::base {

std::string with_commas(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string format_bytes(std::uint64_t bytes) {
    if (bytes < 65536) {
        return counted(bytes, "byte");
    }
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; amount >= 1024; ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.2f} {}", amount, units.at(unit));
}

} // namespace cleat::base
