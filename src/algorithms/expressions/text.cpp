#include "algorithms/expressions/text.hpp"

#include <algorithm>

namespace cleat::detail {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool continues_name(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
}

/// The length of the comment, white space or joined line end that `rest` starts with.
std::size_t ignored_length(std::string_view rest) {
    if (rest.starts_with("//")) {
        return std::min(rest.find('\n'), rest.size());
    }
    if (rest.starts_with("/*")) {
        return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    }
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
        return rest.find('\n') + 1;
    }
    return std::string_view{" \t\r\n\f\v"}.find(rest.front()) != std::string_view::npos ? 1 : 0;
}

std::size_t token_length(std::string_view rest) {
    const char first = rest.front();
    std::size_t length = 1;
    if (first == '"' || first == '\'') {
        while (length < rest.size() && rest[length] != first && rest[length] != '\n') {
            length += rest[length] == '\\' ? 2U : 1U;
        }
        return std::min(length + 1, rest.size());
    }
    if (!continues_name(first)) {
        return rest.starts_with("->") || rest.starts_with("--") ? 2 : 1;
    }
    while (length < rest.size() &&
           (continues_name(rest[length]) || (is_digit(first) && rest[length] == '.'))) {
        ++length;
    }
    return length;
}

/// Looks around one token.
class TokenAt {
public:
    TokenAt(const std::vector<Token>& tokens, std::size_t index) : tokens_{tokens}, index_{index} {}

    std::string_view later(std::size_t steps) const {
        return index_ + steps < tokens_.size() ? tokens_[index_ + steps].text : "";
    }

    bool is_variable() const {
        const std::string_view before = index_ == 0 ? "" : tokens_[index_ - 1].text;
        return tokens_[index_].is_name && before != "." && before != "->";
    }

    bool has_subscript() const { return later(1) == "["; }
    bool has_subscript_i() const { return has_subscript() && later(2) == "i" && later(3) == "]"; }

private:
    const std::vector<Token>& tokens_;
    std::size_t index_;
};

/// A statement expression can, as in "int i = 0" or "int n = 4, i;".
bool may_declare_i(const std::vector<Token>& tokens) {
    if (std::ranges::find(tokens, ";", &Token::text) == tokens.end()) {
        return false;
    }
    return std::ranges::adjacent_find(tokens, [](const Token& before, const Token& token) {
               return token.text == "i" && (before.is_name || before.text == "," || before.text == "(");
           }) != tokens.end();
}

/// Such a macro could declare anything. Only the lines of directives are scanned, since every call asks.
bool has_statement_macro(std::string_view source) {
    for (std::size_t start = source.find('#'); start != std::string_view::npos;
         start = source.find('#', start)) {
        std::size_t end = source.find('\n', start);
        while (end != std::string_view::npos && source[source.find_last_not_of('\r', end - 1)] == '\\') {
            end = source.find('\n', end + 1);
        }
        if (source.substr(start, end - start).find(';') != std::string_view::npos) {
            return true;
        }
        start = end;
    }
    return false;
}

} // namespace

std::vector<Token> tokens_of(std::string_view source) {
    std::vector<Token> tokens;
    bool is_in_directive = false;
    while (!source.empty()) {
        std::size_t length = ignored_length(source);
        const bool starts_directive = source.front() == '#' && !is_in_directive;
        is_in_directive = starts_directive || (is_in_directive && source.front() != '\n');
        if (length == 0) {
            length = token_length(source);
            const bool is_name = continues_name(source.front()) && !is_digit(source.front());
            tokens.push_back({source.substr(0, length), is_name, is_in_directive, starts_directive});
        }
        source.remove_prefix(length);
    }
    return tokens;
}

bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, continues_name);
}

ScannedText::ScannedText(std::string_view text, std::span<const std::string> sources)
    : text_{text}, tokens_{tokens_of(text)}, has_one_i_{!may_declare_i(tokens_) &&
                                                        std::ranges::none_of(sources, has_statement_macro)} {}

NameUse ScannedText::use_of(std::string_view name) const {
    NameUse use;
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
        if (const TokenAt at{tokens_, index}; tokens_[index].text == name && at.is_variable()) {
            const bool is_at_i = has_one_i_ && at.has_subscript_i();
            use.is_bare |= !at.has_subscript();
            use.is_read_at_i |= is_at_i;
            use.is_read_elsewhere |= at.has_subscript() && !is_at_i;
        }
    }
    return use;
}

std::string ScannedText::with_subscripts(
    const std::function<std::optional<Subscripts>(std::string_view name)>& subscripts_of) const {
    std::string result;
    const char* copied_to = text_.data();
    const auto replace = [&](const Token& first, const Token& last, std::string_view replacement) {
        result.append(copied_to, first.text.data()).append(replacement);
        copied_to = last.text.data() + last.text.size();
        result.append(static_cast<std::size_t>(std::count(first.text.data(), copied_to, '\n')), '\n');
    };

    std::vector<std::string> closings;
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
        const Token& token = tokens_[index];
        const TokenAt at{tokens_, index};
        const std::optional<Subscripts> array =
            at.is_variable() && at.has_subscript() ? subscripts_of(token.text) : std::nullopt;
        if (array && array->at_i && has_one_i_ && at.has_subscript_i()) {
            replace(token, tokens_[index += 3], *array->at_i);
        } else if (array) {
            replace(token, tokens_[++index], array->opening);
            closings.push_back(array->closing);
        } else if (token.text == "[") {
            closings.emplace_back("]");
        } else if (token.text == "]" && !closings.empty()) {
            replace(token, token, closings.back());
            closings.pop_back();
        }
    }
    return result.append(copied_to, text_.data() + text_.size());
}

std::vector<std::string_view> declared_names(std::string_view source) {
    std::vector<Token> tokens = tokens_of(source);
    std::erase_if(tokens, [](const Token& token) { return token.is_in_directive; });
    std::vector<std::string_view> names;
    std::ptrdiff_t depth = 0;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const std::string_view text = tokens[index].text;
        const std::string_view next = TokenAt{tokens, index}.later(1);
        depth += (text == "(" || text == "{" ? 1 : 0) - (text == ")" || text == "}" ? 1 : 0);
        if (depth == 0 && tokens[index].is_name && text.front() != '_' && (next == "(" || next == ";")) {
            names.push_back(text);
        }
    }
    return names;
}

std::map<std::string_view, std::string> defined_macros(std::string_view source) {
    const std::vector<Token> tokens = tokens_of(source);
    std::map<std::string_view, std::string> macros;
    std::string* definition = nullptr;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        const TokenAt at{tokens, index};
        if (token.text == "#" && at.later(1) == "define" && is_identifier(at.later(2))) {
            definition = &macros[at.later(2)];
        } else if (!token.is_in_directive || token.starts_directive) {
            definition = nullptr;
        } else if (definition != nullptr) {
            definition->append(token.text).push_back(' ');
        }
    }
    return macros;
}

} // namespace cleat::detail
