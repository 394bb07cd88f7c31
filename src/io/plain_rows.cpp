#include "io/plain_rows.hpp"

#include "io/cell_text.hpp"
#include "io/options.hpp"

#include <fast_float/fast_float.h>

#include <cmath>

namespace cleat::io {
namespace {

/// Each step returns where it ended, or null if the row is not plain.
class PlainRowScanner {
public:
    PlainRowScanner(const RowSplitter& splitter, const PlainRowForm& form, const char* end)
        : splitter_{splitter}, form_{form}, delimiter_{splitter.delimiter()}, end_{end} {}

    const char* scan_row(const char* at, double& value, bool& is_integer) const {
        for (std::size_t column = 0;;) {
            at = splitter_.skip_padding(at);
            at = column == form_.wanted ? scan_number(at, value, is_integer) : pass_cell(at);
            if (at == nullptr || at >= end_) {
                return nullptr;
            }
            if (++column == form_.columns) {
                at = splitter_.skip_padding(at);
                return *at == '\n' || *at == '\r' ? at + line_end_length(at) : nullptr;
            }
            at = pass_delimiter(at);
            if (at == nullptr) {
                return nullptr;
            }
        }
    }

private:
    const char* scan_number(const char* begin, double& value, bool& is_integer) const {
        constexpr std::ptrdiff_t exact_digits = 15;
        const char* const digits = begin + (*begin == '-' ? 1 : 0);
        const char* at = digits;
        std::uint64_t magnitude = 0;
        for (; is_digit(*at); ++at) {
            magnitude = 10 * magnitude + static_cast<unsigned>(*at - '0');
        }
        if (at == digits || at >= end_) {
            return nullptr;
        }
        is_integer = !form_.decimal || (*at != *form_.decimal && *at != 'e' && *at != 'E');
        if (is_integer) {
            value = std::copysign(static_cast<double>(magnitude), digits == begin ? 1.0 : -1.0);
            return at - digits <= exact_digits ? at : nullptr;
        }
        const fast_float::parse_options options{fast_float::chars_format::general, *form_.decimal};
        at = fast_float::from_chars_advanced(begin, end_, value, options).ptr;
        return std::isfinite(value) && is_digit(at[-1]) ? at : nullptr;
    }

    const char* pass_cell(const char* begin) const {
        if (*begin == '"' || *begin == '#') {
            return nullptr;
        }
        const char* const at = splitter_.find_stop(begin);
        const bool is_missing = at == begin && delimiter_ == blank_delimiter;
        return is_missing || labels_total(splitter_.without_end_padding(begin, at)) ? nullptr : at;
    }

    const char* pass_delimiter(const char* at) const {
        const char* const next = splitter_.skip_padding(at);
        if (delimiter_ == blank_delimiter) {
            return next != at ? next : nullptr;
        }
        return *next == delimiter_ ? next + 1 : nullptr;
    }

    const RowSplitter& splitter_;
    PlainRowForm form_;
    char delimiter_;
    const char* end_;
};

} // namespace

PlainRows scan_plain_rows(std::string_view text, const RowSplitter& splitter, const PlainRowForm& form,
                          std::size_t most, std::vector<double>& values) {
    const char delimiter = splitter.delimiter();
    if (delimiter == form.decimal || std::string_view{",;|\t \n"}.find(delimiter) == std::string_view::npos) {
        return {};
    }
    const PlainRowScanner scanner{splitter, form, text.data() + text.size()};
    PlainRows rows;
    const char* at = text.data();
    for (; rows.count < most; ++rows.count) {
        double value = 0;
        bool is_integer = false;
        const char* const next = scanner.scan_row(at, value, is_integer);
        if (next == nullptr) {
            break;
        }
        at = next;
        values.push_back(value);
        rows.all_integers = rows.all_integers && is_integer;
    }
    rows.bytes = static_cast<std::size_t>(at - text.data());
    return rows;
}

} // namespace cleat::io
