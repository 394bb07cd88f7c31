#pragma once

#include <array>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace cleat::io {

/// The cells view the reader's buffer, and last until the next row is read.
struct Row {
    std::vector<std::string_view> cells; ///< without quotes and padding; at least one
    std::uint64_t line = 0;              ///< where the row starts, from 1
    bool starts_with_hash = false;       ///< outside quotes, so the row may be a comment
    bool has_quotes = false;
    std::forward_list<std::string> unescaped; ///< holds the cells that had doubled quotes
};

/// What ended a row.
enum class RowEnd : std::uint8_t {
    line_end,
    end_of_text,
    open_quote, ///< the text ended inside quotes
    stray_quote ///< a cell of several lines goes on after its closing quote, so it has swallowed rows
};

struct Split {
    RowEnd end;
    std::size_t next;    ///< the offset of the next row
    std::uint64_t lines; ///< the line ends passed
};

/// Splits text into rows of cells, with quotes as in RFC 4180. A line ends in LF, CRLF or CR.
class RowSplitter {
public:
    explicit RowSplitter(char delimiter);

    char delimiter() const { return delimiter_; }

    /// Puts the cells of the row that starts at `offset` into `row`.
    Split split(const std::string& text, std::size_t offset, Row& row) const;

    const char* skip_padding(const char* at) const {
        while (is_padding(*at)) {
            ++at;
        }
        return at;
    }

    /// The next delimiter, line end or NUL.
    const char* find_stop(const char* at) const {
        while (!ends_cell_[static_cast<unsigned char>(*at)]) {
            ++at;
        }
        return at;
    }

    std::string_view without_end_padding(const char* begin, const char* end) const {
        while (end != begin && is_padding(end[-1])) {
            --end;
        }
        return {begin, end};
    }

private:
    bool is_padding(char letter) const { return letter == ' ' || (letter == '\t' && delimiter_ != '\t'); }
    const char* find_cell_end(const char* at, const char* end) const;
    RowEnd take_quoted(const char*& at, const char* end, Row& row, std::uint64_t& lines) const;

    char delimiter_;
    std::array<bool, 256> ends_cell_{};
};

/// The length of the line end that starts at `at`, in text that ends in a NUL.
std::size_t line_end_length(const char* at);

} // namespace cleat::io
