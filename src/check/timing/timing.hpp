// The instruments that read the device's own times of commands.
#pragma once

#include "check/model/instrument.hpp"
#include "check/model/model.hpp"

namespace cleat::check {

/// Whether the program's queues on a device must be created with profiling.
bool needs_profiling(Checks checks, const Device& device);

/// The rule long-kernel. It times a sample of the launches.
std::unique_ptr<Instrument> make_long_kernel_watch(Model& model);

/// Records every command for `cleat trace`.
std::unique_ptr<Instrument> make_tracer(Model& model);

} // namespace cleat::check
