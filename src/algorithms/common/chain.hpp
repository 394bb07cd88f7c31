// The host's side of chain.cl.
#pragma once

#include "algorithms/common/tiled_program.hpp"

namespace cleat::detail {

/// Builds the program and runs `sweep`, with whatever has to come before it. Its parameters are `inputs`,
/// CHAIN and `outputs`; those of `summarize` end with CHAIN. A Carry takes `carry_size` bytes.
void run_chained(TiledProgram& program, std::size_t carry_size, LaunchValues inputs,
                 const LaunchValues& outputs);

} // namespace cleat::detail
