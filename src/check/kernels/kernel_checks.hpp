#pragma once

#include "check/model/instrument.hpp"
#include "check/model/model.hpp"

namespace cleat::check {

/// Launches a checked twin in place of each kernel, and reports what the twin finds.
std::unique_ptr<Instrument> make_kernel_checks(Model& model);

} // namespace cleat::check
