#pragma once

#include "io/options.hpp"
#include "io/sample.hpp"

namespace cleat::io {

/// The first rows of a table, split at the delimiter that the options or Excel's "sep=" line give, or else at
/// the one that fits best. Consumes the lines to skip and the "sep=" line.
Sample sample_table(RowReader& reader, const InputOptions& options);

} // namespace cleat::io
