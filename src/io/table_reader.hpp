#pragma once

#include "io/column_parser.hpp"
#include "io/esom_header.hpp"
#include "io/options.hpp"
#include "io/plain_rows.hpp"
#include "io/row_reader.hpp"

namespace cleat::io {

struct TableLayout;

struct TableColumn {
    std::string name;         ///< UTF-8; empty where the table gives none
    std::string label;        ///< for messages: "column 2 ('mass')", "column 2"
    bool has_numbers = false; ///< in the first rows
    ColumnUse use = ColumnUse::data;
};

/// The data rows of delimited text, in bounded memory. docs/input-files.md gives the rules.
class TableReader {
public:
    /// Works out the delimiter, the header and the decimal mark from the first rows. `options.column`
    /// only helps to find the header.
    TableReader(std::unique_ptr<File> file, const InputOptions& options);

    /// For messages: "'data.csv'" with its quotes, or "standard input".
    const std::string& name() const { return rows_.name(); }
    char delimiter() const { return splitter_.delimiter(); }
    const std::vector<TableColumn>& columns() const { return columns_; }
    ReadProgress progress() const { return rows_.progress(); }

    /// The index of the column with this name, in any letter case, or with this number, from 1.
    /// Messages say that it came from `flag`.
    std::size_t find_column(std::string_view wanted, std::string_view flag = "--column");

    /// "1 'time', 2 'mass'", for messages.
    std::string list_columns(const std::vector<std::size_t>& indexes) const;

    /// The next row, with one cell for each column, or null at the end. Comments and empty rows are passed
    /// over, but in a table of one column a blank line above a value is an empty cell.
    const Row* next();

    /// The number in a cell of the current row, which must not be empty. Throws if it holds anything else.
    Number number(std::size_t column) {
        return parsers_[column].parse(row_.cells[column], row_.line, name());
    }

    /// A fast way to the numbers of one column: appends them for up to `most` rows, while the rows are plain.
    /// It may stop anywhere, and next() goes on from there.
    PlainRows read_plain_rows(std::size_t column, std::size_t most, std::vector<double>& values);

    /// What the user should know about the rows read so far.
    std::vector<std::string> warnings() const;

private:
    void follow_header(const EsomHeader& header, TableLayout& layout);
    void check_promised_rows() const;
    bool read_filled_row();
    bool passes_as_comment();
    bool passes_as_total();
    void fit_to_columns();

    RowReader rows_;
    RowSplitter splitter_{no_delimiter};
    Totals totals_;
    std::vector<TableColumn> columns_;
    std::vector<ColumnParser> parsers_;
    std::uint64_t header_line_ = 0;
    std::vector<std::string> warnings_;
    std::uint64_t skipped_totals_ = 0;
    std::uint64_t commented_rows_ = 0;
    std::optional<std::uint64_t> promised_rows_; ///< by a '%' header
    std::uint64_t rows_given_ = 0;

    Row row_;
    bool row_waits_ = false; ///< row_ is read, and comes after the blank lines above it
    Row blank_{.cells = {std::string_view{}}};
    std::uint64_t blank_lines_ = 0;
};

} // namespace cleat::io
