// Flags that the commands with pictures share.
#pragma once

#include "apps/window/window.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>

namespace CLI {
class Option;
}

namespace cleat::cli {

/// An option's value, such as "1024x768". Anything else, or a size that no picture can have, is wrong usage.
window::Size size_in(const CLI::Option& option);

/// An option's value as parse_count() reads it. One outside [least, most] is wrong usage.
std::uint64_t count_in(const CLI::Option& option, std::uint64_t least, std::uint64_t most);

/// Claims the file that an option names, and returns its path. Nothing if the option was not given.
std::optional<std::filesystem::path> claim_output_in(const CLI::Option& option);

} // namespace cleat::cli
