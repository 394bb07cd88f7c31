// What a program's text tells about its build. Each answer errs toward yes, which costs only time.
#pragma once

#include <string_view>

namespace cleat::detail {

/// Whether a later build may give other code: the source reads files, asks whether they exist, or holds the
/// time.
bool depends_on_outside(std::string_view source, std::string_view flags);

/// Whether some code may read its place in the grid past the macros of sliced_grid.cl.
bool evades_grid_macros(std::string_view source, std::string_view flags);

} // namespace cleat::detail
