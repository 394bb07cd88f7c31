#pragma once

#include <cleat/device.hpp>

namespace cleat::bench {

/// Times the same work on the device described with a watchdog and without one, and prints a table.
void compare_under_watchdog(const Device& device);

} // namespace cleat::bench
