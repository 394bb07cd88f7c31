#include "io/paths.hpp"

#include "os/commands/files.hpp"
#include "os/library/paths.hpp"

#include <fmt/format.h>

namespace cleat::io {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
    return os::status_at(path).has_value();
}

std::optional<std::uint64_t> size_of_file(const fs::path& path) {
    const std::optional<os::FileStatus> status = os::status_at(path);
    return status && status->kind == os::FileKind::regular ? std::optional{status->size} : std::nullopt;
}

std::optional<std::chrono::nanoseconds> time_of_last_write(const fs::path& path) {
    const std::optional<os::FileStatus> status = os::status_at(path);
    return status ? std::optional{status->written} : std::nullopt;
}

std::ifstream open_stream(const fs::path& path, std::error_code& failure) {
    return os::open_for_reading(path, failure);
}

std::string head_of(const fs::path& path, std::size_t count) {
    if (!size_of_file(path)) {
        return {};
    }
    std::string head(count, '\0');
    std::error_code unreadable;
    std::ifstream file = open_stream(path, unreadable);
    file.read(head.data(), std::ssize(head));
    head.resize(static_cast<std::size_t>(file.gcount()));
    return head;
}

std::vector<fs::path> entries_of(const fs::path& folder, std::error_code& failure) {
    return os::entries_of(folder, failure);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::error_code failure;
    std::vector<fs::path> entries = entries_of(folder, failure);
    if (failure) {
        throw std::system_error{failure, fmt::format("cannot read the folder '{}'", folder.string())};
    }
    return entries;
}

} // namespace cleat::io
