#pragma once

#include <string>

namespace cleat::base {

/// An OpenCL status by name and number: "CL_OUT_OF_HOST_MEMORY (-6)".
std::string describe_status(int status);

} // namespace cleat::base
