#include "compiler.hpp"
#include "edits.hpp"

#include <algorithm>
#include <set>

namespace cleat::check::rewriter {
namespace {

/// Whether the brace after `head` opens a function's body, which no semicolon follows.
bool opens_function(std::string_view head) {
    const std::size_t last = head.find_last_not_of(" \n");
    return last != std::string_view::npos && head[last] == ')' && head.find('=') == std::string_view::npos &&
           head.find("typedef") == std::string_view::npos;
}

std::vector<TextRange> top_level_declarations(std::string_view text) {
    std::vector<TextRange> declarations;
    std::size_t begin = 0;
    int depth = 0;
    bool in_function = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"' || letter == '\'' || letter == '#') {
            at = end_of_literal(text, at);
            begin = letter == '#' && depth == 0 ? at : begin;
        } else if (letter == '{' && depth++ == 0) {
            in_function = opens_function(text.substr(begin, at - begin));
        } else if ((letter == '}' && --depth == 0 && in_function) || (letter == ';' && depth == 0)) {
            declarations.push_back({begin, at + 1});
            begin = at + 1;
        }
    }
    return declarations;
}

} // namespace

twin::Expansion link(const std::vector<twin::Expansion>& units) {
    twin::Expansion whole;
    std::set<std::string> earlier;
    for (const twin::Expansion& unit : units) {
        Edits edits{unit.text};
        std::set<std::string> own;
        for (const TextRange range : top_level_declarations(unit.text)) {
            std::string words = edits.text(range);
            const auto line_ends = static_cast<std::size_t>(std::ranges::count(words, '\n'));
            std::erase_if(words, [](char letter) { return letter == ' ' || letter == '\n'; });
            if (earlier.contains(words)) {
                edits.replace(range, std::string(line_ends, '\n'));
            }
            own.insert(std::move(words));
        }
        earlier.merge(own);
        whole.text += unit.lines.empty() ? "" : edits.result();
        whole.lines.insert(whole.lines.end(), unit.lines.begin(), unit.lines.end());
        whole.assumed_unset.insert(whole.assumed_unset.end(), unit.assumed_unset.begin(),
                                   unit.assumed_unset.end());
        whole.options = unit.options;
    }
    return whole;
}

} // namespace cleat::check::rewriter
