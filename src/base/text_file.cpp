#include "base/text_file.hpp"

#include "base/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace cleat::base {

std::string read_text_file(const std::filesystem::path& path) {
    const std::string failure = fmt::format("cannot read '{}'", path.string());
    std::ifstream file{path, std::ios::binary};
    std::string text;
    for (std::array<char, 1 << 14> block{}; file && text.size() <= longest_text_file;) {
        file.read(block.data(), block.size());
        text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    }
    if (!file.is_open() || file.bad()) {
        throw std::system_error{errno, std::generic_category(), failure};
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
