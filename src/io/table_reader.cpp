#include "io/table_reader.hpp"

#include "base/units.hpp"
#include "io/cell_text.hpp"
#include "io/delimiter.hpp"
#include "io/table_layout.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace cleat::io {
namespace {

std::string describe_delimiter(char delimiter) {
    if (delimiter == blank_delimiter || delimiter == '\t') {
        return delimiter == '\t' ? "tabs" : "spaces";
    }
    return excerpt({&delimiter, 1});
}

TableColumn survey_column(const TableLayout& layout, std::size_t index) {
    const std::string& name = layout.names[index];
    return {name, fmt::format("column {}{}", index + 1, name.empty() ? "" : " (" + excerpt(name) + ")"),
            std::ranges::any_of(layout.data,
                                [index](const SampleRow& row) { return is_amount(row.cell(index)); })};
}

} // namespace

TableReader::TableReader(std::unique_ptr<File> file, const InputOptions& options)
    : rows_{std::move(file)}, totals_{options.totals} {
    const std::optional<EsomHeader> esom =
        options.skip_lines == 0 ? consume_esom_header(rows_) : std::nullopt;
    InputOptions settled = options;
    settled.header = esom ? false : options.header;
    const Sample sample = sample_table(rows_, settled);
    rows_.check_quotes(sample.end, sample.end_line);
    splitter_ = RowSplitter{sample.delimiter};
    if (sample.rows.empty()) {
        rows_.read(splitter_, row_); // throws if the first line is too long
        throw Error{name() + (progress().bytes_read == 0 ? " is empty" : " has no row of data at its start"),
                    options.skip_lines == 0 ? "check the program that wrote it" : "check --skip-lines"};
    }
    TableLayout layout = find_layout(sample, settled, name());
    if (esom) {
        follow_header(*esom, layout);
    }
    std::vector<std::string> labels;
    for (std::size_t index = 0; index < layout.names.size(); ++index) {
        labels.push_back(columns_.emplace_back(survey_column(layout, index)).label);
        columns_.back().use = esom && !esom->uses.empty() ? esom->uses[index] : ColumnUse::data;
    }
    parsers_ = make_column_parsers(labels, layout.data, sample.delimiter, options.decimal);
    header_line_ = layout.header_line;
    warnings_ = std::move(layout.warnings);
    if (!sample.rival_delimiter.empty()) {
        warnings_.push_back(fmt::format(
            "split {} into columns at its commas; if they are part of the numbers, give --delimiter {}",
            name(), sample.rival_delimiter));
    }
    rows_.move_to(layout.data_start.offset, layout.data_start.line);
}

void TableReader::follow_header(const EsomHeader& header, TableLayout& layout) {
    if (layout.names.size() != header.columns) {
        throw Error{fmt::format("the '%' header of {} promises {}, but its rows have {}", name(),
                                base::counted(header.columns, "column"),
                                base::with_commas(layout.names.size())),
                    "correct the header, or give --delimiter"};
    }
    std::ranges::copy(header.names, layout.names.begin());
    promised_rows_ = header.rows;
}

void TableReader::check_promised_rows() const {
    if (promised_rows_ && promised_rows_ != rows_given_) {
        throw Error{fmt::format("the '%' header of {} promises {}, but {} follow", name(),
                                base::counted(*promised_rows_, "row"), base::with_commas(rows_given_)),
                    "copy the file again if it is cut short, or else correct the header"};
    }
}

std::size_t TableReader::find_column(std::string_view wanted, std::string_view flag) {
    wanted = trim_spaces(wanted);
    std::vector<std::size_t> all(columns_.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<std::size_t> named;
    std::ranges::copy_if(all, std::back_inserter(named),
                         [&](std::size_t index) { return columns_[index].name == wanted; });
    if (named.empty()) {
        const std::wstring key = fold_case(wanted);
        std::ranges::copy_if(all, std::back_inserter(named),
                             [&](std::size_t index) { return fold_case(columns_[index].name) == key; });
    }
    std::size_t position = 0;
    const char* const end = wanted.data() + wanted.size();
    const bool is_position =
        std::from_chars(wanted.data(), end, position).ptr == end && position >= 1 && position <= all.size();
    if (named.size() == 1) {
        if (is_position && named.front() != position - 1) {
            warnings_.push_back(fmt::format("{}: took {} for the name of column {}, not for a position",
                                            name(), excerpt(wanted), named.front() + 1));
        }
        return named.front();
    }
    if (is_position) {
        return position - 1;
    }
    if (!named.empty()) {
        throw Error{fmt::format("{} has {} named {}: {}", name(), base::counted(named.size(), "column"),
                                excerpt(wanted), list_columns(named)),
                    fmt::format("choose one by its number, as in {} {}", flag, named.front() + 1)};
    }
    throw Error{fmt::format("{} has no column {}; its {}: {}", name(), excerpt(wanted),
                            all.size() == 1 ? "only column is" : "columns are", list_columns(all)),
                fmt::format("give {} a name, or a number from 1; if the columns are wrong, give --delimiter, "
                            "--skip-lines or --header",
                            flag)};
}

std::string TableReader::list_columns(const std::vector<std::size_t>& indexes) const {
    constexpr std::size_t most_listed = 40;
    std::vector<std::string> items;
    for (const std::size_t index : std::span{indexes}.first(std::min(indexes.size(), most_listed))) {
        const std::string& column = columns_[index].name;
        items.push_back(fmt::format("{}{}", index + 1, column.empty() ? "" : " " + excerpt(column)));
    }
    if (indexes.size() > most_listed) {
        items.push_back(fmt::format("and {} more", base::with_commas(indexes.size() - most_listed)));
    }
    return fmt::format("{}", fmt::join(items, ", "));
}

const Row* TableReader::next() {
    if (!row_waits_ && !read_filled_row()) {
        check_promised_rows();
        return nullptr;
    }
    ++rows_given_;
    row_waits_ = blank_lines_ != 0;
    if (row_waits_) {
        blank_.line = row_.line - blank_lines_--;
        return &blank_;
    }
    return &row_;
}

PlainRows TableReader::read_plain_rows(std::size_t column, std::size_t most, std::vector<double>& values) {
    if (row_waits_) {
        return {};
    }
    const PlainRowForm form{columns_.size(), column, parsers_[column].settled_decimal()};
    const PlainRows plain = scan_plain_rows(rows_.text_ahead(), splitter_, form, most, values);
    rows_.advance(plain.bytes, plain.count);
    rows_given_ += plain.count;
    return plain;
}

std::vector<std::string> TableReader::warnings() const {
    std::vector<std::string> all = warnings_;
    for (const ColumnParser& parser : parsers_) {
        if (std::optional<std::string> warning = parser.warning(name())) {
            all.push_back(std::move(*warning));
        }
    }
    if (commented_rows_ != 0) {
        all.push_back(fmt::format("skipped {} commented out with '#' in {}",
                                  base::counted(commented_rows_, "row"), name()));
    }
    if (skipped_totals_ != 0) {
        all.push_back(
            fmt::format("skipped {} of totals in {}", base::counted(skipped_totals_, "row"), name()));
    }
    return all;
}

bool TableReader::read_filled_row() {
    while (rows_.read(splitter_, row_)) {
        if (std::ranges::all_of(row_.cells, &std::string_view::empty)) {
            if (columns_.size() == 1 && row_.has_quotes) { // how pandas writes an empty cell
                row_.cells.resize(1);
                return true;
            }
            blank_lines_ += columns_.size() == 1 ? 1U : 0U;
        } else if (!(row_.starts_with_hash && passes_as_comment()) && !passes_as_total()) {
            if (row_.cells.size() != columns_.size()) {
                fit_to_columns();
            }
            return true;
        }
    }
    return false;
}

/// "#12,5" is data where the first column holds labels, and is commented out where it holds numbers.
bool TableReader::passes_as_comment() {
    if (is_spreadsheet_error(row_.cells.front())) {
        return false;
    }
    if (is_certain_comment(row_) || row_.cells.size() < columns_.size()) {
        return true;
    }
    commented_rows_ += columns_.front().has_numbers ? 1U : 0U;
    return columns_.front().has_numbers;
}

/// Whether the row is a total to be skipped. Throws if it is one, and the user has not said what to do.
bool TableReader::passes_as_total() {
    if (totals_ == Totals::keep) {
        return false;
    }
    auto label = std::ranges::find_if(row_.cells, labels_total);
    if (label == row_.cells.end()) {
        if (!rows_.sees_end() || !rows_.at_last_row(delimiter())) {
            return false;
        }
        label = std::ranges::find_if_not(row_.cells, &std::string_view::empty);
        if (!may_label_summary(*label)) {
            return false;
        }
    }
    if (totals_ == Totals::refuse) {
        throw Error{fmt::format("{}, line {}: the row labelled {} looks like a total of other rows, which "
                                "would count them twice",
                                name(), row_.line, excerpt(*label)),
                    "give --totals skip to leave such rows out, or --totals keep if they are data"};
    }
    ++skipped_totals_;
    return true;
}

void TableReader::fit_to_columns() {
    while (row_.cells.size() > columns_.size() && row_.cells.back().empty()) {
        row_.cells.pop_back();
    }
    if (row_.cells.size() == columns_.size()) {
        return;
    }
    const std::string cause = fmt::format(
        "{}, line {}: the row has {}, but {} {}", name(), row_.line, base::counted(row_.cells.size(), "cell"),
        header_line_ == 0 ? "the table has" : fmt::format("the header on line {} has", header_line_),
        base::with_commas(columns_.size()));
    if (row_.cells.size() < columns_.size() && rows_.ended_in_row()) {
        throw Error{cause + ", and the file ends there, so it is probably cut short",
                    "copy or save it again"};
    }
    throw Error{cause,
                fmt::format("cells are split at {}: correct the row, put a cell that holds a delimiter in "
                            "quotes, or give --delimiter or --skip-lines",
                            describe_delimiter(delimiter()))};
}

} // namespace cleat::io
