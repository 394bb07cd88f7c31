#pragma once

#include "io/options.hpp"
#include "io/sample.hpp"

namespace cleat::io {

/// Where the header and the data of a table are.
struct TableLayout {
    std::vector<std::string> names; ///< one for each column; empty for a column with no name
    std::uint64_t header_line = 0;  ///< 0 for none
    TextPosition data_start;
    std::span<const SampleRow> data; ///< the rows of the sample from there on
    std::vector<std::string> warnings;
};

/// Throws where a row could be the header as well as data. The sample has at least one row.
TableLayout find_layout(const Sample& sample, const InputOptions& options, const std::string& file_name);

} // namespace cleat::io
