#include "base/text_file.hpp"

#include "base/units.hpp"
#include "os/library/paths.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>

namespace cleat::base {

namespace {

/// None for a pipe, and for the files of /proc, which claim to be empty.
std::optional<std::pair<std::uintmax_t, std::filesystem::file_time_type>>
size_and_time_of(const std::filesystem::path& path) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure || size == 0) {
        return std::nullopt;
    }
    return std::pair{size, std::filesystem::last_write_time(path, failure)};
}

} // namespace

std::string read_text_file(const std::filesystem::path& path) {
    const auto before = size_and_time_of(path);
    const std::string failure = fmt::format("cannot read '{}'", path.string());
    if (std::error_code absent; std::filesystem::is_directory(path, absent)) {
        throw std::system_error{make_error_code(std::errc::is_a_directory), failure};
    }
    std::error_code cause;
    std::ifstream file = os::open_for_reading(path, cause);
    if (cause) {
        throw std::system_error{cause, failure};
    }
    std::string text;
    for (std::array<char, 1 << 14> block{}; file && text.size() <= longest_text_file;) {
        file.read(block.data(), block.size());
        text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    }
    if (file.bad()) {
        throw std::system_error{errno, std::generic_category(), failure};
    }
    if (size_and_time_of(path) != before) {
        throw std::runtime_error{
            failure +
            ": it changed while it was being read\n  help: run again when no other program is writing it"};
    }
    if (text.size() > longest_text_file) {
        throw std::runtime_error{
            fmt::format("{}: it is longer than {}", failure, format_bytes(longest_text_file))};
    }
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        throw std::runtime_error{failure + ": it is UTF-16 or UTF-32\n  help: save it as UTF-8"};
    }
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    text.erase(0, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    return text;
}

} // namespace cleat::base
