// Reading OpenCL C just far enough to find names and subscripts. Any bytes are accepted, in time linear in
// their number; whatever is wrong with them is left for the compiler to say. Macros are not expanded.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cleat::detail {

/// Comments and white space are none. It refers to the text.
struct Token {
    std::string_view text;
    bool is_name;
    bool is_in_directive;
    bool starts_directive;
};

std::vector<Token> tokens_of(std::string_view source);

bool is_identifier(std::string_view text);

/// How a text uses a name. A member of that name does not count.
struct NameUse {
    bool is_bare = false;
    bool is_read_at_i = false;      ///< as in x[i]
    bool is_read_elsewhere = false; ///< with any other subscript

    bool exists() const { return is_bare || is_read_at_i || is_read_elsewhere; }
};

/// What takes the place of an array's subscripts.
struct Subscripts {
    std::optional<std::string> at_i; ///< for all of x[i], if that is treated apart
    std::string opening;             ///< for x[
    std::string closing;             ///< for its ]
};

/// An expression's text, which it refers to.
class ScannedText {
public:
    /// `sources` are those that the text may use.
    explicit ScannedText(std::string_view text, std::span<const std::string> sources = {});

    NameUse use_of(std::string_view name) const;

    /// `subscripts_of` gives nothing for a name that is no array's. Lines keep their numbers.
    std::string with_subscripts(
        const std::function<std::optional<Subscripts>(std::string_view name)>& subscripts_of) const;

private:
    std::string_view text_;
    std::vector<Token> tokens_;
    bool has_one_i_; ///< otherwise x[i] counts as any other subscript
};

/// The functions and types that a source declares, and perhaps some other names.
std::vector<std::string_view> declared_names(std::string_view source);

/// For each macro that a source defines, the tokens of all its definitions.
std::map<std::string_view, std::string> defined_macros(std::string_view source);

} // namespace cleat::detail
