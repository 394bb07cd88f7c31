// The host's side of chain.cl.
#pragma once

#include "algorithms/common/tiled_program.hpp"

namespace cleat::detail {

/// Runs `sweep` over `count` elements, with whatever has to come before it. Its parameters are `inputs`, the
/// chain, and `outputs`; those of `summarize` end with the chain. A Carry takes `carry_size` bytes.
void run_chained(TiledProgram& program, std::uint64_t count, std::size_t carry_size, LaunchValues inputs,
                 const LaunchValues& outputs);

} // namespace cleat::detail
