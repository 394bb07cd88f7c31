#include "io/esom_header.hpp"

#include "base/units.hpp"
#include "io/binary_array.hpp"
#include "io/options.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace cleat::io {
namespace {

struct PercentLine {
    std::string text; ///< after the '%'
    std::uint64_t number;
};

/// The '%' lines at the start of the text, among comments and blank lines.
std::vector<PercentLine> leading_percent_lines(const std::string& text, std::uint64_t number) {
    std::vector<PercentLine> lines;
    for (std::size_t start = 0; start < text.size(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        const std::size_t first = std::min(text.find_first_not_of(" \t", start), end);
        if (text[first] == '%') {
            lines.push_back({text.substr(first + 1, end - first - 1), number});
        } else if (first != end && text[first] != '#') {
            break;
        }
        start = end == text.size() ? end : end + line_end_length(&text[end]);
    }
    return lines;
}

std::vector<std::string> filled_cells(const PercentLine& line, char delimiter) {
    Row row;
    RowSplitter{delimiter}.split(line.text, 0, row);
    std::erase(row.cells, "");
    return {row.cells.begin(), row.cells.end()};
}

/// None unless the line has whole numbers only.
std::vector<std::uint64_t> whole_numbers(const PercentLine& line) {
    std::vector<std::uint64_t> numbers;
    for (const std::string& cell : filled_cells(line, blank_delimiter)) {
        const char* const end = cell.data() + cell.size();
        if (std::from_chars(cell.data(), end, numbers.emplace_back()).ptr != end) {
            return {};
        }
    }
    return numbers;
}

ColumnUse use_of_type(std::uint64_t type) {
    if (type == 1) {
        return ColumnUse::data;
    }
    return type == 9 ? ColumnUse::key : ColumnUse::ignored;
}

} // namespace

std::optional<EsomHeader> consume_esom_header(RowReader& reader) {
    const std::vector<PercentLine> lines = leading_percent_lines(reader.look_ahead(), reader.line());
    if (lines.size() < 2) {
        return std::nullopt;
    }
    // A .wts file gives its rows as the two sides of a map.
    const std::vector<std::uint64_t> sides = whole_numbers(lines[0]);
    const std::vector<std::uint64_t> width = whole_numbers(lines[1]);
    if (sides.empty() || sides.size() > 2 || width.size() != 1) {
        return std::nullopt;
    }
    EsomHeader header{elements_in(sides), width.front()};
    for (const PercentLine& line : std::span{lines}.subspan(2, std::min<std::size_t>(2, lines.size() - 2))) {
        const std::vector<std::uint64_t> types = whole_numbers(line);
        std::vector<std::string> cells = filled_cells(line, '\t');
        if (cells.size() != header.columns) {
            cells = filled_cells(line, blank_delimiter);
        }
        if (cells.size() != header.columns) {
            throw Error{
                fmt::format("{}, line {}: the header describes {} here, but line {} says that there are {}",
                            reader.name(), line.number, base::counted(cells.size(), "column"),
                            lines[1].number, base::with_commas(header.columns)),
                "correct the header; if a name has spaces, put tabs between the names"};
        }
        if (header.uses.empty() && !types.empty()) {
            std::ranges::transform(types, std::back_inserter(header.uses), use_of_type);
        } else {
            header.names.resize(cells.size());
            std::ranges::transform(cells, header.names.begin(), to_utf8);
        }
    }
    reader.skip_lines(lines.back().number + 1 - reader.line());
    return header;
}

} // namespace cleat::io
