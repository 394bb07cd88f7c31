#pragma once

#include "apps/ants/colony.hpp"
#include "apps/window/window.hpp"

namespace cleat::ants {

/// Runs the colony in a window, until the user quits or it has made `steps`.
void run_live(Colony& colony, std::uint64_t steps, window::Window& window);

} // namespace cleat::ants
