#include "picture_options.hpp"

#include "cli/values/values.hpp"
#include "io/claims.hpp"

#include <CLI/CLI.hpp>
#include <cleat/error.hpp>

namespace cleat::cli {

window::Size size_in(const CLI::Option& option) {
    const auto [width, height] = parse_sides(option.get_name(), option.as<std::string>());
    const window::Size size{width, height};
    try {
        io::check_image_size(size.width, size.height);
    } catch (const Error& error) {
        throw CLI::ValidationError{option.get_name(), error.what()};
    }
    return size;
}

std::uint64_t count_in(const CLI::Option& option, std::uint64_t least, std::uint64_t most) {
    return parse_count(option.get_name(), option.as<std::string>(), least, most);
}

std::optional<std::filesystem::path> claim_output_in(const CLI::Option& option) {
    if (!option) {
        return std::nullopt;
    }
    std::filesystem::path path = option.as<std::string>();
    io::claim_output(path, option.get_name());
    return path;
}

} // namespace cleat::cli
