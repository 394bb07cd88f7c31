#pragma once

#include "io/encoding.hpp"
#include "io/number_stream.hpp"
#include "io/row_splitter.hpp"

namespace cleat::io {

/// A window that moves over the text of a file, row by row.
class RowReader {
public:
    explicit RowReader(std::unique_ptr<File> file);

    const std::string& name() const { return source_.file().name(); }
    ReadProgress progress() const;

    /// The number of the next line.
    std::uint64_t line() const { return line_; }

    /// A good stretch of the text ahead, which starts at offset 0 and stays unread.
    const std::string& look_ahead();

    /// Whether the window reaches the end of the file.
    bool sees_end() const { return ended_; }

    /// Moves to an offset in look_ahead(), at which `line` starts.
    void move_to(std::size_t offset, std::uint64_t line);

    /// The unread text in the window, short of a margin at its end. The last rows are always left to read().
    std::string_view text_ahead() const;

    void advance(std::size_t bytes, std::uint64_t lines) { move_to(offset_ + bytes, line_ + lines); }

    /// Passes lines whatever they hold, open quotes too.
    void skip_lines(std::uint64_t count);

    /// False at the end. Throws where a quote is left open.
    bool read(const RowSplitter& splitter, Row& row);

    /// Whether only empty cells follow the row just read.
    bool at_last_row(char delimiter) const;

    /// Whether the file ended right after the row just read, with no line end.
    bool ended_in_row() const { return last_end_ == RowEnd::end_of_text; }

    /// Throws if a row that starts on `line` ended in a fault.
    void check_quotes(RowEnd end, std::uint64_t line) const;

private:
    void refill();

    TextSource source_;
    std::string text_;
    std::size_t offset_ = 0;
    std::uint64_t line_ = 1;
    bool ended_ = false;
    RowEnd last_end_ = RowEnd::line_end;
};

} // namespace cleat::io
