#pragma once

#include "io/binary_array.hpp"
#include "io/number_stream.hpp"

namespace cleat::io {

/// Splits each element of an array of long doubles into doubles that add up to it exactly.
std::unique_ptr<NumberStream> stream_long_doubles(BinaryArray array);

} // namespace cleat::io
