// Launches of the algorithms' kernels, whose argument types are only known at run time.
#pragma once

#include "algorithms/common/user_function.hpp"
#include "algorithms/common/zeros.hpp"

#include <cleat/program.hpp>

#include <variant>
#include <vector>

namespace cleat::detail {

/// A kernel argument. A TypedRegion fills two parameters, its buffer and its offset in it; a scratch array
/// starts at the start of its buffer, and fills one; Zeros fill the parameters ZEROS.
using LaunchValue = std::variant<TypedRegion, const ScratchArray*, Zeros*, TypedValue, std::uint64_t,
                                 PackedValues, Local<std::uint32_t>>;
using LaunchValues = std::vector<LaunchValue>;

void launch_with(const Queue& queue, const Kernel& kernel, std::uint64_t items, const LaunchValues& values);

} // namespace cleat::detail
