#include "core/source_traits.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>

namespace cleat::detail {
namespace {

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

/// The source with continued lines joined, and with '#' for its other spellings.
std::string plainly_spelt(std::string_view source) {
    std::string plain;
    plain.reserve(source.size());
    for (const char letter : source) {
        plain += letter;
        if ((letter == '=' || letter == '/') &&
            std::string_view{plain}.substr(0, plain.size() - 1).ends_with("??")) {
            plain.replace(plain.size() - 3, 3, 1, letter == '=' ? '#' : '\\');
        } else if (letter == ':' && plain.ends_with("%:")) {
            plain.replace(plain.size() - 2, 2, 1, '#');
        } else if (letter == '\n' || letter == '\r') {
            const std::size_t last = plain.find_last_not_of(" \t\r\n");
            if (last != std::string::npos && plain[last] == '\\') {
                plain.resize(last);
            }
        }
    }
    return plain;
}

std::string_view after_blanks_and_comments(std::string_view text) {
    while (true) {
        text.remove_prefix(std::min(text.find_first_not_of(" \t\f\v\r\n"), text.size()));
        const std::size_t end = text.starts_with("/*") ? text.find("*/", 2) : std::string_view::npos;
        if (end == std::string_view::npos) {
            return text;
        }
        text.remove_prefix(end + 2);
    }
}

bool has_reading_directive(std::string_view plain) {
    for (std::size_t at = plain.find('#'); at != std::string_view::npos; at = plain.find('#', at + 1)) {
        const std::string_view word = after_blanks_and_comments(plain.substr(at + 1));
        if (word.starts_with("include") || word.starts_with("import") || word.starts_with("embed")) {
            return true;
        }
    }
    return false;
}

/// Such a file comes before the source, and before anything that is put in front of the source.
bool flags_read_a_file(std::string_view flags) {
    return mentions_any(" " + std::string{flags},
                        {" -include", " --include", " -imacros", " --imacros", " @"});
}

} // namespace

bool depends_on_outside(std::string_view source, std::string_view flags) {
    const auto has_asking_macro = [](std::string_view text) {
        return mentions_any(text, {"has_include", "has_embed", "__DATE__", "__TIME"});
    };
    const std::string plain = plainly_spelt(source);
    return has_reading_directive(plain) || has_asking_macro(plain) || has_asking_macro(flags) ||
           flags_read_a_file(flags);
}

bool evades_grid_macros(std::string_view source, std::string_view flags) {
    return flags_read_a_file(flags) ||
           mentions_any(source, {"%ctaid", "%nctaid", "_sreg_ctaid", "_sreg_nctaid", "amdgcn_workgroup_id",
                                 "amdgcn_grid_size"});
}

} // namespace cleat::detail
