#include "base/cache_file.hpp"

#include "base/hash.hpp"
#include "base/output_file.hpp"
#include "base/warning.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace cleat::base {

std::optional<std::string> read_cache_file(const std::filesystem::path& path) {
    std::ostringstream contents;
    contents << std::ifstream{path, std::ios::binary}.rdbuf();
    const std::string_view seal = contents.view().substr(0, fingerprint({}).size());
    const std::string_view bytes = contents.view().substr(seal.size());
    return seal == fingerprint({bytes}) ? std::optional{std::string{bytes}} : std::nullopt;
}

void write_cache_file(const std::filesystem::path& path, std::string_view bytes) {
    try {
        std::filesystem::create_directories(path.parent_path());
        write_whole_file(path, fingerprint({bytes}).append(bytes));
    } catch (const std::system_error& error) {
        static WarnOnce warn_once;
        warn_once(fmt::format("cannot cache kernels in '{}', so each run builds them again: {}\n"
                              "  help: set CLEAT_CACHE_DIR to another folder, or CLEAT_NO_CACHE=1",
                              path.parent_path().string(), error.code().message()));
    }
}

} // namespace cleat::base
