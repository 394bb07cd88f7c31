// The doctor's use of child processes. A broken driver may crash or hang whatever loads it.
#pragma once

#include "doctor/finding.hpp"

#include <functional>

namespace cleat::doctor {

/// The findings of `step`, made in a child process. If that crashes, throws or takes too long, the one
/// finding is a problem with `topic`, whose message starts with `activity`.
Findings isolated(const std::string& topic, const std::string& activity,
                  const std::function<Findings()>& step);

/// The exit status of a shell command, whose output is discarded.
int run_quietly(const std::string& command);

} // namespace cleat::doctor
