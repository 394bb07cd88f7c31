// Teams for jobs that the best device, or all devices, would not end soonest. `ranked` has the best device
// first.
#pragma once

#include <cleat/team.hpp>

namespace cleat::detail {

/// For a process that does one light pass over data on the host. A GPU takes a third of a second to open, and
/// is then fed no faster than the host's cores read. So a CPU device starts alone, and the best device joins
/// only if the CPU proves slow enough, or fails. Without a CPU that has doubles, the best device is alone.
Team cpu_first_team(const std::vector<Device>& ranked, const TeamOptions& options);

/// For heavy jobs that come in a few large pieces, of which one would take a weak CPU longer than all take
/// the GPU. Leaves out each CPU that by its description has under a third of the arithmetic of the best
/// device, if that is a GPU with its own memory.
std::vector<Device> without_outclassed_cpus(std::vector<Device> ranked);

} // namespace cleat::detail
