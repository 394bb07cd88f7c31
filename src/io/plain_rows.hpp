// The fast path through a table: it splits and parses in one pass, and leaves any row that needs thought to
// TableReader::next(), whose results it must equal.
#pragma once

#include "io/row_splitter.hpp"

#include <optional>

namespace cleat::io {

struct PlainRowForm {
    std::size_t columns;
    std::size_t wanted;
    std::optional<char> decimal; ///< until it is settled, only integers are plain
};

struct PlainRows {
    std::size_t count = 0; ///< each is one line
    std::size_t bytes = 0;
    bool all_integers = true;
};

/// Appends the wanted number of each row to `values`, for at most `most` rows, and stops before the first row
/// that is not plain or does not end inside `text`. A NUL follows somewhere at or after the end of `text`.
PlainRows scan_plain_rows(std::string_view text, const RowSplitter& splitter, const PlainRowForm& form,
                          std::size_t most, std::vector<double>& values);

} // namespace cleat::io
