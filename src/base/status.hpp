#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cleat::base {

/// None for a status that OpenCL does not define.
std::optional<std::string_view> status_name(int status);

/// An OpenCL status by name and number: "CL_OUT_OF_HOST_MEMORY (-6)".
std::string describe_status(int status);

/// Whether a status blames the machine and not the call: memory has run out, or the device is lost.
bool is_resource_failure(int status);

} // namespace cleat::base
