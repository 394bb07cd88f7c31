#include "algorithms/sort/sorting.hpp"
#include "merge.cl.hpp"

namespace cleat::detail {
namespace {

/// Whether so many rounds, each of which merges `ways` runs into one, leave one of all the `runs`.
bool merges_all(std::uint64_t runs, std::uint64_t rounds, std::uint64_t ways) {
    for (; rounds > 0; --rounds) {
        runs = (runs + ways - 1) / ways;
    }
    return runs == 1;
}

} // namespace

void sort_by_merging(const Sorting& sorting) {
    const std::uint64_t count = sorting.keys.size();
    TiledProgram program{sorting.queue,
                         sorting.algorithm,
                         kernels::merge,
                         {&Tuning::merge, Traversal::stripes, sizeof(std::uint32_t), count}};
    sorting.define_in(program);
    program.build();

    // The fewest rounds, and then the fewest ways for those.
    std::uint64_t rounds = 0;
    std::uint64_t ways = 2;
    while (!merges_all(program.tiles(), rounds, program.tuning().merge_ways)) {
        ++rounds;
    }
    while (!merges_all(program.tiles(), rounds, ways)) {
        ++ways;
    }

    const TypedRegion keys = as_moved(sorting.keys);
    const ScratchArray spare_keys{sorting.queue, sorting.algorithm, keys.type, rounds == 0 ? 0 : count};
    const ScratchArray spare_values{sorting.queue, sorting.algorithm, sorting.values.type,
                                    rounds == 0 ? 0 : sorting.values.size()};
    // The last round has to end in the caller's arrays.
    const std::array keys_after{keys, spare_keys.array()};
    const std::array values_after{sorting.values, spare_values.array()};
    program.run("sort_tiles", program.tiles(),
                {keys, sorting.values, count, keys_after.at(rounds % 2), values_after.at(rounds % 2)});
    for (std::uint64_t run_size = program.tile_size(); rounds > 0; --rounds, run_size *= ways) {
        program.run("merge_runs", (count + program.group_size() - 1) / program.group_size(),
                    {keys_after.at(rounds % 2), values_after.at(rounds % 2), count, run_size, ways,
                     keys_after.at(1 - rounds % 2), values_after.at(1 - rounds % 2)});
    }
}

} // namespace cleat::detail
