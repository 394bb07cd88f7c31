#include "edits.hpp"

#include <algorithm>
#include <stdexcept>

namespace cleat::check::rewriter {

std::size_t end_of_literal(std::string_view text, std::size_t at) {
    const char closer = text[at] == '#' ? '\n' : text[at];
    for (++at; at + 1 < text.size() && text[at] != closer; ++at) {
        at += text[at] == '\\' ? 1U : 0U;
    }
    return at;
}

void Edits::require_untouched(TextRange range) const {
    const auto next = replacements_.lower_bound(range.begin);
    const bool begins_inside = next != replacements_.begin() && std::prev(next)->second.end > range.begin;
    const auto last = replacements_.lower_bound(range.end);
    if (begins_inside || (last != replacements_.begin() && std::prev(last)->second.end > range.end)) {
        throw std::logic_error{
            "the rewriter came back to text that it had replaced: " +
            std::string{original_.substr(range.begin, std::min<std::size_t>(range.end - range.begin, 60))}};
    }
}

std::string Edits::text(TextRange range) const {
    require_untouched(range);
    std::string result;
    for (std::size_t at = range.begin; at < range.end;) {
        if (const auto insertion = insertions_.find(at);
            at != range.begin && insertion != insertions_.end()) {
            result += insertion->second;
        }
        const auto replacement = replacements_.lower_bound(at);
        if (replacement != replacements_.end() && replacement->first == at) {
            result += replacement->second.text;
            at = replacement->second.end;
            continue;
        }
        const auto insertion = insertions_.upper_bound(at);
        const std::size_t next =
            std::min({range.end, insertion == insertions_.end() ? range.end : insertion->first,
                      replacement == replacements_.end() ? range.end : replacement->first});
        result += original_.substr(at, next - at);
        at = next;
    }
    return result;
}

void Edits::insert(std::size_t offset, std::string_view text) {
    require_untouched({offset, offset});
    insertions_[offset] += text;
}

void Edits::replace(TextRange range, std::string text) {
    require_untouched(range);
    replacements_.erase(replacements_.lower_bound(range.begin), replacements_.lower_bound(range.end));
    insertions_.erase(insertions_.upper_bound(range.begin), insertions_.lower_bound(range.end));
    replacements_[range.begin] = {range.end, std::move(text)};
}

std::string Edits::result() const {
    const auto first = insertions_.find(0);
    return (first != insertions_.end() ? first->second : "") + text({0, original_.size()});
}

} // namespace cleat::check::rewriter
