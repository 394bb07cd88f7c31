#pragma once

#include <filesystem>
#include <optional>

namespace cleat::base {

/// Where cleat's caches live: CLEAT_CACHE_DIR, or "cleat" in the user's cache folder. It may not exist
/// yet. There is none when CLEAT_NO_CACHE is set to anything but 0, or when the user has no home.
std::optional<std::filesystem::path> cache_folder();

} // namespace cleat::base
