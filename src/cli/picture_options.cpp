#include "picture_options.hpp"

#include "base/units.hpp"
#include "compute_options.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace cleat::cli {

window::Size size_in(const CLI::Option& option) {
    const auto text = option.as<std::string>();
    const std::vector<std::string> sides = CLI::detail::split(CLI::detail::to_lower(text), 'x');
    if (sides.size() != 2 || std::ranges::count(text, 'x') > 1) {
        throw CLI::ValidationError{option.get_name(),
                                   fmt::format("'{}' is not a size such as 1024x768", text)};
    }
    const auto side = [&](std::size_t axis) {
        return parse_count(option.get_name(), CLI::detail::trim_copy(sides[axis]));
    };
    const window::Size size{side(0), side(1)};
    try {
        io::check_image_size(size.width, size.height);
    } catch (const Error& error) {
        throw CLI::ValidationError{option.get_name(), error.what()};
    }
    return size;
}

std::uint64_t count_in(const CLI::Option& option, std::uint64_t least, std::uint64_t most) {
    const std::uint64_t count = parse_count(option.get_name(), option.as<std::string>());
    if (count < least || count > most) {
        throw CLI::ValidationError{option.get_name(),
                                   fmt::format("{} is not from {} to {}", base::with_commas(count),
                                               base::with_commas(least), base::with_commas(most))};
    }
    return count;
}

std::optional<std::filesystem::path> path_in(const CLI::Option& option) {
    return option ? std::optional<std::filesystem::path>{option.as<std::string>()} : std::nullopt;
}

} // namespace cleat::cli
