// The host's side of chain.cl and gather.cl.
#pragma once

#include "algorithms/common/tiled_program.hpp"

namespace cleat::detail {

/// CARRY_WORDS, for a Carry of so many bytes.
inline std::uint64_t words_of_carry(std::size_t size) {
    return (size + 3) / 4;
}

/// What gather.cl needs.
inline Zeros zeros_to_gather(const TiledProgram& program, std::size_t carry_size) {
    return {program.queue(), program.algorithm(),
            counter_words + program.shares().groups * words_of_carry(carry_size)};
}

/// Builds the program and runs `sweep`, with whatever has to come before it. Its own parameters are `inputs`,
/// CHAIN and `outputs`; those of `summarize` end with CHAIN. A Carry takes `carry_size` bytes.
void run_chained(TiledProgram& program, std::size_t carry_size, LaunchValues inputs,
                 const LaunchValues& outputs);

} // namespace cleat::detail
