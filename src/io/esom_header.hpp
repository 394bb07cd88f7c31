// The lines that start with '%' above the data of ESOM's .lrn and .wts files, and of Somoclu's dense text.
#pragma once

#include "io/row_reader.hpp"

namespace cleat::io {

/// What a header says that a column is for.
enum class ColumnUse : std::uint8_t { data, key, ignored };

struct EsomHeader {
    std::uint64_t rows = 0;
    std::size_t columns = 0;
    std::vector<ColumnUse> uses;    ///< one for each column, or none
    std::vector<std::string> names; ///< one for each column, or none
};

/// Consumes the header if the text starts with one. Throws where it contradicts itself.
std::optional<EsomHeader> consume_esom_header(RowReader& reader);

} // namespace cleat::io
