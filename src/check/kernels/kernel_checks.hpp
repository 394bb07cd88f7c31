#pragma once

#include "check/model/instrument.hpp"
#include "check/model/model.hpp"

namespace cleat::check {

/// They tell the host's rules what a kernel does with its parameters. With checks inside kernels, they launch
/// a twin in place of each kernel, and report what it finds.
std::vector<std::unique_ptr<Instrument>> make_kernel_instruments(Model& model);

} // namespace cleat::check
