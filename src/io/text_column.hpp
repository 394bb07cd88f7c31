#pragma once

#include "io/number_stream.hpp"
#include "io/table_reader.hpp"

namespace cleat::io {

/// The numbers of the column `wanted`, or of the only column with numbers if `wanted` is empty.
std::unique_ptr<NumberStream> stream_column(TableReader table, std::string_view wanted);

} // namespace cleat::io
