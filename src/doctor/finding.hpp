#pragma once

#include <string>
#include <vector>

namespace cleat::doctor {

/// A problem keeps a driver or a device from working. A warning does not.
enum class Status { ok, warning, problem };

struct Finding {
    Status status;
    std::string topic;
    std::string message;
    std::string help;
};

using Findings = std::vector<Finding>;

} // namespace cleat::doctor
