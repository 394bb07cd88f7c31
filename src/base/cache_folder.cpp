#include "base/cache_folder.hpp"

#include "base/environment.hpp"

namespace cleat::base {

std::optional<std::filesystem::path> cache_folder() {
    if (environment("CLEAT_NO_CACHE").value_or("0") != "0") {
        return std::nullopt;
    }
    if (const auto chosen = environment("CLEAT_CACHE_DIR")) {
        return *chosen;
    }
    if (const auto caches = environment("XDG_CACHE_HOME")) {
        return std::filesystem::path{*caches} / "cleat";
    }
    if (const auto home = environment("HOME")) {
        return std::filesystem::path{*home} / ".cache" / "cleat";
    }
    return std::nullopt;
}

} // namespace cleat::base
