#pragma once

#include <filesystem>
#include <string>

namespace cleat::base {

/// Far above any source or list that people write, and small enough to refuse an endless file at once.
inline constexpr std::size_t longest_text_file = std::size_t{64} << 20;

/// The bytes of a file or a pipe, without UTF-8's byte order mark. Throws std::runtime_error if it cannot be
/// read, changes meanwhile, is too long, or is UTF-16.
std::string read_text_file(const std::filesystem::path& path);

} // namespace cleat::base
