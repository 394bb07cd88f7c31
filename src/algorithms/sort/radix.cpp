#include "algorithms/sort/sorting.hpp"
#include "radix.cl.hpp"

#include <cleat/scan.hpp>

namespace cleat::detail {

void sort_by_digits(const Sorting& sorting) {
    constexpr std::uint64_t digit_bits = 8;
    const Queue& queue = sorting.queue;
    const TypedRegion keys = as_bits(sorting.keys);
    const std::uint64_t count = keys.size();
    const ElementType widest = wider_bits(keys.type, sorting.values.type);
    TiledProgram program{queue,
                         sorting.algorithm,
                         kernels::radix,
                         {sorting.has_values() ? &Tuning::sort_by_key : &Tuning::sort, Traversal::stripes,
                          traits_of(widest).size, count}};
    const ElementType index = program.index_type();
    sorting.define_in(program);
    program.define("WIDEST", widest);
    program.define("INDEX", index);
    program.define("DIGIT_BITS", digit_bits);
    program.build();

    const std::uint64_t tiles = program.tiles();
    const ScratchArray spare_keys{queue, sorting.algorithm, keys.type, count};
    const ScratchArray spare_values{queue, sorting.algorithm, sorting.values.type, sorting.values.size()};
    const ScratchArray places{queue, sorting.algorithm, index, tiles << digit_bits};
    Zeros varying{queue, sorting.algorithm, 1};
    for (std::uint64_t pass = 0; pass < 8 * traits_of(keys.type).size / digit_bits; ++pass) {
        program.run("count_digits", tiles, {keys, &spare_keys, count, pass, &varying, &places});
        scan(queue, places.array(), places.array(), TypedValue{.type = index}, "a + b");
        program.run(
            "scatter", tiles,
            {keys, &spare_keys, sorting.values, &spare_values, count, pass, &varying.words(), &places});
    }
}

} // namespace cleat::detail
