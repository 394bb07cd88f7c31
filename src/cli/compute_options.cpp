#include "compute_options.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace cleat::cli {
namespace {

/// Up to here, a double holds every whole number.
constexpr double largest_count = 0x1p53;

/// Reads the number that `text` starts with, and removes it. NaN if there is none.
double take_number(std::string_view& text) {
    double number = NAN;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return number;
}

/// "64M", "1.5G", "512 MiB": powers of 1024.
std::uint64_t parse_size(const std::string& text) {
    std::string_view rest = text;
    double size = take_number(rest);
    const std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(std::string{rest}));
    rest = unit;
    if (const std::size_t power =
            rest.empty() ? std::string::npos : std::string_view{"kmgt"}.find(rest.front());
        power != std::string::npos) {
        size = std::ldexp(size, 10 * static_cast<int>(power + 1));
        rest.remove_prefix(rest.substr(1) == "ib" ? 2 : 1);
    }
    const bool is_size = (rest.empty() || rest == "b") && size >= 1 && size <= largest_count;
    if (!is_size) {
        throw CLI::ValidationError{"--memory-limit",
                                   fmt::format("'{}' is not a size such as 64M or 1.5G", text)};
    }
    return static_cast<std::uint64_t>(size);
}

} // namespace

std::shared_ptr<const ComputeOptions> declare_compute_options(CLI::App& command) {
    auto options = std::make_shared<ComputeOptions>();
    command.add_flag("--json", options->json, "Print the result as JSON");
    command
        .add_option("--device", options->device,
                    "An index from 'cleat devices', part of a name, gpu, cpu or all (default: CLEAT_DEVICE, "
                    "or the best)")
        ->type_name("DEVICE");
    command
        .add_option_function<std::string>(
            "--memory-limit",
            [options](const std::string& text) { options->memory_limit = parse_size(text); },
            "The memory to use at most on each device, such as 64M")
        ->type_name("SIZE");
    return options;
}

std::uint64_t parse_count(const std::string& flag, const std::string& text) {
    std::string digits = text;
    for (std::size_t comma = digits.size(); comma > 4 && digits[comma - 4] == ',';) {
        digits.erase(comma -= 4, 1);
    }
    std::string_view rest = digits;
    const double count = take_number(rest);
    const bool is_count = rest.empty() && count >= 0 && count < largest_count && count == std::floor(count);
    if (!is_count) {
        throw CLI::ValidationError{flag, fmt::format("'{}' is not a whole number from 0 to 2^53 - 1", text)};
    }
    return static_cast<std::uint64_t>(count);
}

} // namespace cleat::cli
