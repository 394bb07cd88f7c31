#include "check/model/parameter_use.hpp"

#include <algorithm>
#include <cctype>
#include <span>

namespace cleat::check {
namespace {

using Tokens = std::span<const std::string_view>;

bool is_word_character(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

std::size_t token_length(std::string_view text) {
    if (is_word_character(text[0])) {
        return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_word_character) -
                                        text.begin());
    }
    if (text.starts_with("<<=") || text.starts_with(">>=")) {
        return 3;
    }
    const bool is_operator = std::string_view{"+-*/%&|^<>=!"}.find(text[0]) != std::string_view::npos;
    const bool is_pair =
        text.size() > 1 && is_operator && (text[1] == '=' || (text[1] == text[0] && text[0] != '*'));
    return is_pair ? 2 : 1;
}

/// The words and operators from a function's name to the brace that ends it, without comments. None where
/// a semicolon comes before the body.
std::vector<std::string_view> definition_at(std::string_view text) {
    std::vector<std::string_view> tokens;
    for (int depth = 0; !text.empty();) {
        if (text.starts_with("//") || text.starts_with("/*")) {
            const std::string_view end = text[1] == '/' ? "\n" : "*/";
            text.remove_prefix(std::min(text.find(end, 2), text.size() - end.size()) + end.size());
            continue;
        }
        const std::string_view token = text.substr(0, token_length(text));
        text.remove_prefix(token.size());
        if (std::isspace(static_cast<unsigned char>(token[0])) == 0) {
            tokens.push_back(token);
        }
        depth += token == "{" ? 1 : 0;
        if (token == "}" && --depth == 0) {
            return tokens;
        }
        if ((token == ";" && depth == 0) || (tokens.size() == 2 && tokens[1] != "(")) {
            break;
        }
    }
    return {};
}

bool is_assignment(std::string_view token) {
    constexpr std::string_view comparisons[]{"==", "!=", "<=", ">="};
    return token == "++" || token == "--" ||
           (token.ends_with('=') &&
            std::find(std::begin(comparisons), std::end(comparisons), token) == std::end(comparisons));
}

/// Where the element that starts at `name` ends, with its components: after `name[i].xy`.
std::size_t element_end(Tokens tokens, std::size_t name) {
    std::size_t end = name + 1;
    for (int depth = 0; end < tokens.size() && (depth > 0 || tokens[end] == "[" || tokens[end] == ".");
         ++end) {
        if (tokens[end] == "[" || tokens[end] == "]") {
            depth += tokens[end] == "[" ? 1 : -1;
        } else if (depth == 0) {
            ++end;
        }
    }
    return std::min(end, tokens.size() - 1);
}

Use use_at(Tokens tokens, std::size_t name, bool source_has_macros) {
    if (tokens[name + 1] != "[") {
        return Use::may_write;
    }
    std::size_t before = name - 1;
    std::size_t after = element_end(tokens, name);
    const bool may_be_macro_argument = source_has_macros &&
                                       (tokens[before] == "(" || tokens[before] == ",") &&
                                       (tokens[after] == ")" || tokens[after] == ",");
    while (tokens[before] == "(" && tokens[after] == ")") {
        --before;
        ++after;
    }
    if (is_assignment(tokens[after]) || tokens[before] == "++" || tokens[before] == "--") {
        return Use::writes;
    }
    const bool is_followed_by_macro = is_word_character(tokens[after][0]) && source_has_macros;
    return tokens[before] == "&" || tokens[after] == "." || may_be_macro_argument || is_followed_by_macro
               ? Use::may_write
               : Use::reads;
}

/// Whether the body of a #define could name the parameter.
bool is_named_in_macro(std::string_view source, std::string_view parameter) {
    for (std::size_t start = source.find("define"); start != std::string_view::npos;
         start = source.find("define", start + 1)) {
        std::size_t end = source.find('\n', start);
        while (end != std::string_view::npos &&
               source.substr(end - 2, 2).find('\\') != std::string_view::npos) {
            end = source.find('\n', end + 1);
        }
        for (std::string_view rest = source.substr(start, end - start); !rest.empty();
             rest.remove_prefix(token_length(rest))) {
            if (rest.substr(0, token_length(rest)) == parameter) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

Use use_in_source(std::string_view source, std::string_view kernel, std::string_view parameter) {
    std::vector<std::string_view> tokens;
    for (std::size_t start = source.find(kernel); start != std::string_view::npos;
         start = source.find(kernel, start + 1)) {
        auto found = start > 0 && !is_word_character(source[start - 1]) ? definition_at(source.substr(start))
                                                                        : std::vector<std::string_view>{};
        if (!found.empty() && found.front() == kernel) {
            if (!tokens.empty()) {
                return Use::may_write; // conditional compilation chooses between them
            }
            tokens = std::move(found);
        }
    }

    const bool has_includes = source.find("include") != std::string_view::npos;
    const bool has_macros = has_includes || source.find("define") != std::string_view::npos;
    const bool has_conditions = std::find(tokens.begin(), tokens.end(), "#") != tokens.end();
    Use use = Use::none;
    for (auto index = static_cast<std::size_t>(std::find(tokens.begin(), tokens.end(), "{") - tokens.begin());
         index < tokens.size(); ++index) {
        if (tokens[index] == parameter) {
            use = std::max(use, use_at(tokens, index, has_macros));
        }
    }
    if (use == Use::writes) {
        return has_conditions ? Use::may_write : use;
    }
    return use == Use::reads && !has_includes && !has_conditions && !is_named_in_macro(source, parameter)
               ? use
               : Use::may_write;
}

} // namespace cleat::check
