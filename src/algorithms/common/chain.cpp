#include "algorithms/common/chain.hpp"

#include <cleat/queue.hpp>
#include <cleat/transform.hpp>

namespace cleat::detail {

void run_chained(TiledProgram& program, std::uint64_t count, std::size_t carry_size, LaunchValues inputs,
                 const LaunchValues& outputs) {
    // The counter that hands out tiles has a cache line to itself.
    constexpr std::uint64_t header_words = 16;
    const bool look_back = program.tuning().look_back;
    program.define("LOOK_BACK", look_back ? 1 : 0);
    program.define("CHAIN_HEADER", header_words);
    program.define("PREFETCH_TILES",
                   program.tuning().ptx ? program.queue().device().info().compute_units : 0);

    const std::uint64_t tiles = program.tiles(count);
    const std::uint64_t carry_words = tiles * carry_size / sizeof(std::uint32_t);
    const ScratchArray chain{program.queue(), program.algorithm(), ElementType::uint64,
                             look_back ? header_words + 2 * carry_words : (carry_words + 1) / 2};
    LaunchValues values = std::move(inputs);
    values.emplace_back(&chain);
    if (look_back) {
        fill(program.queue(), chain.array(), typed(std::uint64_t{0}));
    } else {
        program.run("summarize", tiles, values);
        program.run("link_tiles", 1, {&chain, tiles});
    }
    values.insert(values.end(), outputs.begin(), outputs.end());
    program.run("sweep", tiles, values);
}

} // namespace cleat::detail
