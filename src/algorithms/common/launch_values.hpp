// Launches of the algorithms' kernels, whose argument types are only known at run time.
#pragma once

#include "algorithms/common/zeros.hpp"
#include "algorithms/expressions/term.hpp"

#include <cleat/program.hpp>

#include <variant>
#include <vector>

namespace cleat::detail {

/// A kernel's ulong8: numbers of any type, each in the low bytes of a word.
using PackedValues = std::array<std::uint64_t, 8>;

/// A kernel argument. A TypedRegion fills two parameters, its buffer and its offset in it; a scratch array
/// starts at the start of its buffer, and fills one; Zeros fill the parameters ZEROS.
using LaunchValue =
    std::variant<TypedRegion, const ScratchArray*, Zeros*, std::uint64_t, PackedValues, Local<std::uint32_t>>;
using LaunchValues = std::vector<LaunchValue>;

/// With `terms`, the kernel's first parameters are BOUND_FROM_HOST.
void launch_with(const Queue& queue, const Kernel& kernel, std::uint64_t items, const Terms* terms,
                 const LaunchValues& values);

} // namespace cleat::detail
