#include "algorithms/common/chain.hpp"

namespace cleat::detail {

void run_chained(TiledProgram& program, std::size_t carry_size, LaunchValues inputs,
                 const LaunchValues& outputs) {
    program.build();
    const std::uint64_t tiles = program.tiles();
    const std::uint64_t carry_words = tiles * words_of_carry(carry_size);
    LaunchValues values = std::move(inputs);
    values.reserve(values.size() + 2 + outputs.size());
    const auto sweep = [&] {
        values.insert(values.end(), outputs.begin(), outputs.end());
        program.run("sweep", tiles, values);
    };
    if (program.tuning().look_back != 0) {
        // A tile has two posts, in which each word has a flag beside it.
        Zeros posts{program.queue(), program.algorithm(), counter_words + 4 * carry_words};
        values.emplace_back(&posts);
        sweep();
        return;
    }

    // A GPU's groups add up a few totals sooner than another launch would.
    const bool is_linked = program.group_size() == 1 || tiles > 4 * program.group_size();
    const ScratchArray totals{program.queue(), program.algorithm(), uint64_type, (carry_words + 1) / 2};
    values.insert(values.end(), {&totals, is_linked ? 1U : 0U});
    if (is_linked || tiles > 1) {
        program.run("summarize", tiles, values);
    }
    if (is_linked && tiles > 1) {
        program.run("link_tiles", 1, {&totals, tiles});
    }
    sweep();
}

} // namespace cleat::detail
