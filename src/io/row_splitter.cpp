#include "io/row_splitter.hpp"

#include "io/options.hpp"

namespace cleat::io {
namespace {

constexpr bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

std::string undouble_quotes(std::string_view text) {
    std::string single;
    for (std::size_t at = 0; at < text.size(); at += text[at] == '"' ? 2U : 1U) {
        single += text[at];
    }
    return single;
}

} // namespace

std::size_t line_end_length(const char* at) {
    if (at[0] != '\r') {
        return 1;
    }
    if (at[1] == '\r' && at[2] == '\n') { // CRLF that was written in Windows' text mode
        return 3;
    }
    return at[1] == '\n' ? 2 : 1;
}

RowSplitter::RowSplitter(char delimiter) : delimiter_{delimiter} {
    // The NUL that ends a std::string stops every scan, which saves a test for each byte.
    for (const char letter : {'\0', '\n', '\r', delimiter, delimiter == blank_delimiter ? '\t' : delimiter}) {
        ends_cell_[static_cast<unsigned char>(letter)] = true;
    }
}

Split RowSplitter::split(const std::string& text, std::size_t offset, Row& row) const {
    const char* const end = text.data() + text.size();
    const char* at = skip_padding(&text[offset]);
    row.cells.clear();
    row.unescaped.clear();
    row.has_quotes = false;
    row.starts_with_hash = *at == '#';
    // A quote in a comment opens nothing.
    const bool is_prose = row.starts_with_hash && at[1] == ' ';
    std::uint64_t lines = 0;
    while (true) {
        if (*at == '"' && !is_prose) {
            if (const RowEnd fault = take_quoted(at, end, row, lines); fault != RowEnd::line_end) {
                return {fault, static_cast<std::size_t>(at - text.data()), lines};
            }
        } else {
            const char* const begin = at;
            at = find_cell_end(at, end);
            row.cells.emplace_back(begin, without_end_padding(begin, at).size());
        }
        if (delimiter_ == blank_delimiter) {
            at = skip_padding(at);
        }
        if (at == end) {
            return {RowEnd::end_of_text, text.size(), lines};
        }
        if (is_line_end(*at)) {
            return {RowEnd::line_end, static_cast<std::size_t>(at - text.data()) + line_end_length(at),
                    lines + 1};
        }
        if (delimiter_ != blank_delimiter) {
            at = skip_padding(at + 1);
        }
    }
}

const char* RowSplitter::find_cell_end(const char* at, const char* end) const {
    at = find_stop(at);
    while (*at == '\0' && at != end) {
        at = find_stop(at + 1);
    }
    return at;
}

/// Moves `at` from an opening quote to the end of its cell. Returns a fault, or RowEnd::line_end for none.
RowEnd RowSplitter::take_quoted(const char*& at, const char* end, Row& row, std::uint64_t& lines) const {
    const char* const open = at;
    const std::uint64_t lines_before = lines;
    bool has_doubled_quotes = false;
    for (++at; at != end && (*at != '"' || at[1] == '"');) {
        if (*at == '"') {
            has_doubled_quotes = true;
            at += 2;
        } else if (is_line_end(*at)) {
            ++lines;
            at += line_end_length(at);
        } else {
            ++at;
        }
    }
    if (at == end) {
        return RowEnd::open_quote;
    }
    const char* const close = at;
    at = find_cell_end(close + 1, end);
    row.has_quotes = true;
    if (!without_end_padding(close + 1, at).empty()) { // such as: "big" box
        row.cells.push_back(without_end_padding(open, at));
        return lines == lines_before ? RowEnd::line_end : RowEnd::stray_quote;
    }
    const std::string_view cell = without_end_padding(skip_padding(open + 1), close);
    row.cells.push_back(has_doubled_quotes ? row.unescaped.emplace_front(undouble_quotes(cell)) : cell);
    return RowEnd::line_end;
}

} // namespace cleat::io
