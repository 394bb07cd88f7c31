#include "apps/carve/gcode/toolpath.hpp"

#include "apps/carve/gcode/interpreter.hpp"
#include "io/encoding.hpp"
#include "io/words.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace cleat::carve {
namespace {

/// Removes the next line, which ends in LF, CRLF or CR, and returns it without its end.
std::string_view take_line(std::string_view& text) {
    const std::string_view line{text.begin(), std::ranges::find_if(text, [](char letter) {
                                    return letter == '\n' || letter == '\r';
                                })};
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

/// The error with the line's number in front, and the line's text between the cause and the help.
Error at_line(const Error& error, const std::string& source, std::uint32_t number, std::string_view line) {
    constexpr std::size_t longest_shown = 100;
    std::string shown{line.substr(0, longest_shown)};
    std::ranges::replace_if(
        shown, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
    std::string_view help = error.what();
    const std::string_view cause = take_line(help);
    return Error{fmt::format("line {} of {}: {}\n  {} | {}{}{}", number, source, cause, number, shown,
                             help.empty() ? "" : "\n", help)};
}

bool has_more_code(std::string_view text) {
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        const std::size_t start = line.find_first_not_of(" \t");
        if (start != std::string_view::npos && std::isalpha(static_cast<unsigned char>(line[start])) != 0) {
            return true;
        }
    }
    return false;
}

} // namespace

Toolpath interpret_gcode(std::string_view text, const std::string& source, const GcodeOptions& options) {
    Machine machine{source, options.rapid_rate};
    Interpreter interpreter{machine, options};
    BlockReader reader{machine, options.block_delete};
    bool has_ended = false;
    for (std::uint32_t number = 1; !text.empty() && !has_ended && number <= options.until; ++number) {
        const std::string_view line = take_line(text);
        machine.start_line(number);
        try {
            Block& block = reader.read(line);
            has_ended = block.is_percent ? machine.has_moved() : interpreter.run(block);
        } catch (const Error& error) {
            throw at_line(error, source, number, line);
        }
    }
    if (has_ended && has_more_code(text)) {
        machine.warn("the program ends here, so the code below is not run");
    }
    return std::move(machine).finish();
}

GcodeFile read_gcode(const std::string& path) {
    constexpr std::size_t read_size = 1 << 20;
    constexpr std::size_t longest_line = 8 << 20;
    constexpr std::uint64_t longest_job = std::uint64_t{2} << 30;
    io::TextSource source{std::make_unique<io::File>(path)};
    GcodeFile file{.source = source.file().name()};
    for (bool more = true; more;) {
        more = source.append_to(file.text, read_size);
        if (std::max<std::uint64_t>(source.file().size().value_or(0), file.text.size()) > longest_job) {
            throw Error{fmt::format("{} is longer than {}", file.source, io::format_bytes(longest_job)),
                        "split the job into several files"};
        }
        if (file.text.size() - (file.text.find_last_of("\r\n") + 1) > longest_line) {
            throw Error{
                fmt::format("{} has a line longer than {}", file.source, io::format_bytes(longest_line)),
                "G-code is text, with a line for each move"};
        }
    }
    return file;
}

} // namespace cleat::carve
