#include "io/text_column.hpp"

#include "base/units.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cleat::io {
namespace {

std::size_t only_numeric_column(const TableReader& table) {
    std::vector<std::size_t> all;
    std::vector<std::size_t> numeric;
    for (const TableColumn& column : table.columns()) {
        if (column.has_numbers) {
            numeric.push_back(all.size());
        }
        all.push_back(all.size());
    }
    if (numeric.size() == 1) {
        return numeric.front();
    }
    if (numeric.empty()) {
        throw Error{
            fmt::format("found no numbers in the first rows of {}; its {}: {}", table.name(),
                        all.size() == 1 ? "only column is" : "columns are", table.list_columns(all)),
            "choose a column with --column; if the columns are wrong, give --delimiter or --skip-lines"};
    }
    const bool may_be_one_number = table.delimiter() == ',' && all.size() == 2;
    throw Error{
        fmt::format("{} has {} of numbers: {}", table.name(), base::counted(numeric.size(), "column"),
                    table.list_columns(numeric)),
        fmt::format("choose one with --column, by name or number{}",
                    may_be_one_number ? "; if the comma is part of a number, give --delimiter none" : "")};
}

/// Notices a last value that adds up the others, whatever its row is called.
class TotalWatch {
public:
    void add(const std::vector<double>& values) {
        for (const double value : values) {
            sum_ += last_;
            largest_ = std::max(largest_, std::abs(last_));
            last_ = value;
        }
    }

    bool last_is_total() const {
        return std::abs(last_) > 1.01 * largest_ && std::abs(last_ - sum_) < 1e-9 * std::abs(last_);
    }

private:
    double sum_ = 0;
    double largest_ = 0;
    double last_ = 0;
};

class TextColumn final : public NumberStream {
public:
    TextColumn(TableReader table, std::string_view wanted)
        : table_{std::move(table)}, column_{wanted.empty() ? only_numeric_column(table_)
                                                           : table_.find_column(wanted)} {}

    std::string name() const override {
        const auto& columns = table_.columns();
        return columns.size() == 1 ? table_.name() : columns[column_].label + " of " + table_.name();
    }

    bool read(NumberBatch& batch, std::size_t cells) override {
        batch.clear();
        while (batch.values.size() < cells) {
            append_plain_rows(cells, batch);
            const Row* const row = batch.values.size() < cells ? table_.next() : nullptr;
            if (row == nullptr) {
                break;
            }
            if (row->cells[column_].empty()) {
                append_empty(*row, batch);
            } else {
                append_number(*row, batch);
            }
        }
        if (table_.columns().size() > 1) { // a bare list, such as 1, 2, 3, 6, ends in its sum by chance
            total_watch_.add(batch.values);
        }
        summary_.numbers += batch.values.size() - batch.empty.size();
        summary_.empty_cells += batch.empty.size();
        return !batch.values.empty();
    }

    ReadProgress progress() const override { return table_.progress(); }

    StreamSummary summary() const override {
        StreamSummary summary = summary_;
        summary.warnings = table_.warnings();
        if (summary.empty_cells != 0) {
            summary.warnings.push_back(fmt::format(
                "skipped {} in {}, {}on line {}", base::counted(summary.empty_cells, "empty cell"), name(),
                summary.empty_cells == 1 ? "" : "the first ", first_empty_line_));
        } else if (summary.numbers == 0) {
            summary.warnings.push_back(table_.name() + " has no row of data");
        }
        if (summary.numbers > 3 && total_watch_.last_is_total()) {
            summary.warnings.push_back(fmt::format(
                "the last value in {} equals the sum of the others; if it is their total, remove its row",
                name()));
        }
        return summary;
    }

private:
    void append_plain_rows(std::size_t cells, NumberBatch& batch) {
        const PlainRows plain = table_.read_plain_rows(column_, cells - batch.values.size(), batch.values);
        summary_.all_integers = summary_.all_integers && plain.all_integers;
    }

    void append_empty(const Row& row, NumberBatch& batch) {
        if (first_empty_line_ == 0) {
            first_empty_line_ = row.line;
        }
        batch.empty.push_back(batch.values.size());
        batch.values.push_back(-0.0);
    }

    void append_number(const Row& row, NumberBatch& batch) {
        const Number number = table_.number(column_);
        if (number.kind != NumberKind::integer) {
            summary_.all_integers = false;
        } else if (std::abs(number.value) >= inexact_integers) {
            remainders_.clear();
            append_remainders(row.cells[column_], number.value, remainders_);
            for (const double remainder : remainders_) {
                batch.remainders.push_back({batch.values.size(), remainder});
            }
        }
        batch.values.push_back(number.value);
    }

    TableReader table_;
    std::size_t column_;
    StreamSummary summary_;
    std::uint64_t first_empty_line_ = 0;
    std::vector<double> remainders_;
    TotalWatch total_watch_;
};

} // namespace

std::unique_ptr<NumberStream> stream_column(TableReader table, std::string_view wanted) {
    return std::make_unique<TextColumn>(std::move(table), wanted);
}

} // namespace cleat::io
