#include "apps/carve/gcode/block.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cleat::carve {
namespace {

constexpr std::string_view no_break_space = "\xc2\xa0";
constexpr char dos_end_of_file = '\x1a';

std::size_t letter_index(char letter) {
    return static_cast<std::size_t>(letter - 'A');
}

/// The length of the comment that the text starts with. Posts put tool names such as "(6 mm (flat))" in them.
std::size_t comment_length(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += text[at] == '(' ? 1 : 0;
        if (text[at] == ')' && --depth == 0) {
            return at + 1;
        }
    }
    const std::size_t last = text.find_last_not_of(" \t");
    if (text[last] != ')') {
        throw Error{"a comment is not closed", "end it with ')' on the same line"};
    }
    return text.size();
}

[[noreturn]] void refuse_character(char character) {
    if (character == ',') {
        throw Error{"a comma cannot stand here",
                    "write decimals with a point; for a list of x,y,z points, give --grid"};
    }
    if (character > ' ' && character <= '~') {
        throw Error{fmt::format("'{}' cannot stand here", character), "put text in parentheses"};
    }
    throw Error{fmt::format("the byte 0x{:02x} cannot stand outside a comment",
                            static_cast<unsigned char>(character)),
                "G-code is plain text: look for a typographic dash or quote, or another kind of file"};
}

/// "O1234" alone only names the program.
void require_program_number(std::string_view after_o) {
    if (after_o.empty() || after_o.find_first_not_of("0123456789") != std::string_view::npos) {
        throw Error{"subroutines, loops and conditions (O words) are not supported",
                    "have the post-processor write every move out"};
    }
}

} // namespace

bool Block::has_any(std::string_view letters) const {
    return std::ranges::any_of(letters, [&](char letter) { return words[letter_index(letter)].has_value(); });
}

std::optional<double> Block::take(char letter) {
    return std::exchange(words[letter_index(letter)], std::nullopt);
}

std::optional<std::uint32_t> Block::take_count(char letter, std::uint32_t least) {
    const std::optional<double> value = take(letter);
    if (!value) {
        return std::nullopt;
    }
    if (*value < least || *value > INT32_MAX || *value != std::floor(*value)) {
        throw Error{fmt::format("{}{:g} is not a whole number from {} on", letter, *value, least)};
    }
    return static_cast<std::uint32_t>(*value);
}

void Block::require_all_taken() const {
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
        const std::optional<double>& value = words[letter_index(letter)];
        if (!value) {
            continue;
        }
        if (std::string_view{"ABCUVW"}.find(letter) != std::string_view::npos) {
            throw Error{fmt::format("{}{:g} moves a {} axis, which is not supported", letter, *value,
                                    letter <= 'C' ? "rotary" : "further linear"),
                        "only jobs in X, Y and Z can be simulated"};
        }
        throw Error{fmt::format("no supported code on this line uses {}{:g}", letter, *value),
                    "remove the word if it does not change the path"};
    }
}

Block& BlockReader::read(std::string_view line) {
    block_ = {};
    strip(line);
    ValueReader reader{stripped_, parameters_, machine_};
    block_.is_percent = reader.take("%") && reader.rest().empty();
    if (stripped_.starts_with('%') || (reader.take("/") && block_delete_)) {
        return block_;
    }
    // All values on a line are read before any of its parameters is set.
    std::vector<std::pair<std::string, double>> settings;
    while (!reader.rest().empty()) {
        if (reader.take("O") || reader.take(":")) {
            require_program_number(reader.rest());
            break;
        }
        if (!reader.take("#")) {
            read_word(reader);
            continue;
        }
        const std::string name = reader.parameter_name();
        if (!reader.take("=")) {
            throw Error{fmt::format("the parameter {} belongs to no word, and is not set with '='", name)};
        }
        settings.emplace_back(name, reader.value(name));
    }
    for (const auto& [name, value] : settings) {
        parameters_[name] = value;
    }
    return block_;
}

void BlockReader::strip(std::string_view line) {
    stripped_.clear();
    while (!line.empty() && line.front() != ';') {
        const char letter = line.front();
        std::size_t length = 1;
        if (letter == '(') {
            length = comment_length(line);
        } else if (line.starts_with(no_break_space)) {
            length = no_break_space.size();
        } else if (letter != ' ' && letter != '\t' && letter != dos_end_of_file) {
            stripped_ += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        }
        line.remove_prefix(length);
    }
}

void BlockReader::read_word(ValueReader& reader) {
    const std::string_view name = reader.rest().substr(0, 1);
    const char letter = name.front();
    if (letter < 'A' || letter > 'Z') {
        refuse_character(letter);
    }
    reader.take(name);
    if (reader.rest().starts_with(',') || (!reader.rest().empty() && (reader.rest().front() & 0x80) != 0)) {
        refuse_character(reader.rest().front());
    }
    const double value = reader.value(name);
    if (letter == 'G') {
        add_code(g_code(value));
    } else if (letter == 'M') {
        block_.m_codes.push_back(value);
    } else if (const auto earlier = std::exchange(block_.words[letter_index(letter)], value)) {
        throw Error{fmt::format("{0} is given twice, as {0}{1:g} and {0}{2:g}", letter, *earlier, value),
                    "put each move on a line of its own"};
    }
}

void BlockReader::add_code(int code) {
    const CodeGroup group = group_of(code);
    const auto earlier = std::exchange(block_.codes[static_cast<std::size_t>(group)], code);
    if (earlier && earlier != code && group != CodeGroup::no_effect) {
        throw Error{fmt::format("{} and {} cannot share a line", code_name(*earlier), code_name(code))};
    }
}

} // namespace cleat::carve
