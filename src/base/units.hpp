// Quantities as messages show them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cleat::base {

/// "1,048,576".
std::string with_commas(std::uint64_t number);

/// "1 row", "2,000 rows", for a noun whose plural adds an s.
std::string counted(std::uint64_t count, std::string_view noun);

/// "4,000 bytes" below 64 KiB, and "7.63 GiB" and the like from there on.
std::string format_bytes(std::uint64_t bytes);

} // namespace cleat::base
