#include "io/words.hpp"

#include "base/units.hpp"

namespace cleat::io {

std::string with_commas(std::uint64_t number) {
    return base::with_commas(number);
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return base::counted(count, noun);
}

std::string format_bytes(std::uint64_t bytes) {
    return base::format_bytes(bytes);
}

} // namespace cleat::io
