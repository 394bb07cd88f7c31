// Looking at files that are not inputs of a command. On Windows, std::filesystem and std::ifstream fail on
// some names, such as long ones, and lose the cause of a failure.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <system_error>
#include <vector>

namespace cleat::io {

bool is_present(const std::filesystem::path& path);

/// None unless this is a regular file, or a link to one.
std::optional<std::uint64_t> size_of_file(const std::filesystem::path& path);

/// None if there is no such file.
std::optional<std::chrono::nanoseconds> time_of_last_write(const std::filesystem::path& path);

/// For reading bytes.
std::ifstream open_stream(const std::filesystem::path& path, std::error_code& failure);

/// The first bytes of a regular file, by which to recognise it. Empty if there is no such file.
std::string head_of(const std::filesystem::path& path, std::size_t count);

/// All that is in a folder. The second form throws std::system_error.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder, std::error_code& failure);
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

} // namespace cleat::io
