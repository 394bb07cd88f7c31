#pragma once

#include "check/twin/protocol.hpp"

#include <array>

namespace cleat::check::rewriter {

using twin::Space;

inline constexpr std::array all_spaces{Space::global, Space::local, Space::constant, Space::private_memory,
                                       Space::generic};

/// With two underscores before it, this is the keyword.
inline std::string_view space_name(Space space) {
    constexpr std::array<std::string_view, 5> names{"global", "local", "constant", "private", "generic"};
    return names.at(static_cast<std::size_t>(space));
}

/// Whether other work-items may see what is written there.
inline bool is_shared(Space space) {
    return space != Space::constant && space != Space::private_memory;
}

} // namespace cleat::check::rewriter
