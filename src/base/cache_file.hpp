// A cache only saves time, so trouble with one of its files is a miss, and never an error.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cleat::base {

/// None if the file is absent or damaged.
std::optional<std::string> read_cache_file(const std::filesystem::path& path);

/// Stores the bytes behind their fingerprint, and makes the folder. The first failure in a process prints a
/// warning.
void write_cache_file(const std::filesystem::path& path, std::string_view bytes);

} // namespace cleat::base
