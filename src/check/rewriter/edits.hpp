#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cleat::check::rewriter {

struct TextRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// The offset of the last character of the string, character constant or pragma that begins at `at`.
std::size_t end_of_literal(std::string_view text, std::size_t at);

/// Changes to a text, addressed by offsets into the original. Replacements nest: make the inner ones first,
/// and build the outer one from text().
class Edits {
public:
    explicit Edits(std::string_view original) : original_{original} {}

    std::string_view original() const { return original_; }

    /// The range with all changes inside it. Insertions at its two ends are not inside.
    std::string text(TextRange range) const;

    /// Takes the place of the range and of all changes inside it.
    void replace(TextRange range, std::string text);

    /// Goes after earlier insertions at this offset, and before a replacement that begins there.
    void insert(std::size_t offset, std::string_view text);

    std::string result() const;

private:
    struct Replacement {
        std::size_t end = 0;
        std::string text;
    };

    /// Throws if the range is part of one that has been replaced.
    void require_untouched(TextRange range) const;

    std::string_view original_;
    std::map<std::size_t, Replacement> replacements_;
    std::map<std::size_t, std::string> insertions_;
};

} // namespace cleat::check::rewriter
