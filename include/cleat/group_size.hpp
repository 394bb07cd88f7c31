#pragma once

#include <cleat/program.hpp>

#include <functional>

namespace cleat {

/// For kernels that are built for one size of work-group. A driver may allow a kernel smaller groups than its
/// device, and says so only once it is built.
///
/// Calls `build` with `wanted`, and again with a smaller power of two for as long as one of the kernels that
/// it returns cannot run in groups of that size. Returns the size of the last call.
std::size_t fit_group_size(std::size_t wanted, const std::function<std::vector<Kernel>(std::size_t)>& build);

} // namespace cleat
