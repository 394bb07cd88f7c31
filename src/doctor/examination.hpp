// Finds out whether OpenCL works on this machine, and if not, why.
#pragma once

#include "doctor/finding.hpp"

#include <functional>

namespace cleat::doctor {

/// Reports each finding as it is made, and returns the number of devices that passed their self-test.
/// Drivers are loaded in child processes only, so call it before this process has started any thread.
std::size_t examine(const std::function<void(const Finding&)>& report);

} // namespace cleat::doctor
