#pragma once

#include <cstdint>

namespace cleat::base {

/// Whether a command's end comes from a clock. rusticl 22 has none, and gives each command the times 0 to 3.
constexpr bool is_measured_time(std::uint64_t end) {
    return end > 3;
}

} // namespace cleat::base
