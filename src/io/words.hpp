// Quantities in the words that the rest of cleat uses, for the apps' messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cleat::io {

/// "1,048,576".
std::string with_commas(std::uint64_t number);

/// "1 row", "2,000 rows".
std::string counted(std::uint64_t count, std::string_view noun);

/// "4,000 bytes", "7.63 GiB".
std::string format_bytes(std::uint64_t bytes);

} // namespace cleat::io
