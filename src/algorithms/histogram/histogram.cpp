#include "algorithms/common/tiled_program.hpp"
#include "algorithms/histogram/bin_layout.hpp"
#include "base/units.hpp"
#include "core/access.hpp"
#include "histogram.cl.hpp"

#include <cleat/histogram.hpp>
#include <cleat/transform.hpp>

#include <fmt/format.h>

namespace cleat::detail {
namespace {

std::uint32_t checked_bin_count(const TypedRegion& counts) {
    constexpr std::uint64_t most_bins = INT32_MAX;
    if (counts.size() == 0 || counts.size() > most_bins) {
        throw Error{fmt::format("histogram: 'counts' has {}", base::counted(counts.size(), "element")),
                    fmt::format("give it one for each bin, from 1 to {}", base::with_commas(most_bins))};
    }
    return static_cast<std::uint32_t>(counts.size());
}

} // namespace

void histogram(const Queue& queue, const TypedRegion& input, const TypedRegion& counts, TypedValue lower,
               TypedValue upper) {
    constexpr std::string_view algorithm = "histogram";
    require_arrays(queue, algorithm, {{"input", input}}, {{"counts", counts}});
    const std::uint32_t bins = checked_bin_count(counts);
    const BinLayout layout = lay_out_bins(lower, upper, bins);

    const DeviceInfo& device = queue.device().info();
    const ElementTraits& element = traits_of(widened(input.type));
    const TypedRegion elements = element.is_floating ? input : as_widening_bits(input);
    const ElementType held = element.is_floating ? input.type : bits_of(widened(input.type));
    // Drivers keep a little local memory for themselves.
    const std::uint64_t counters = std::uint64_t{bins} + 1;
    const bool local_bins = counters * sizeof(std::uint32_t) <= device.local_memory / 8 * 7;
    TiledProgram program{queue,       algorithm, kernels::histogram, &Tuning::histogram, Traversal::stripes,
                         element.size};
    program.define("STORED", elements.type);
    program.define("ELEMENT", held);
    program.define("FLOAT_BINS", element.is_floating ? 1 : 0);
    program.define("LOCAL_BINS", local_bins ? 1 : 0);

    const ScratchArray edges{queue, algorithm, held, layout.edges.size() / element.size};
    Access::write(queue, edges.array().region, layout.edges);
    fill(queue, counts, typed(std::uint64_t{0}));
    const Shares shares = program.shares(input.size());
    program.run("count_bins", shares.groups,
                {elements, elements.size(), shares.tiles, layout.values, &edges, counts, bins,
                 Local<std::uint32_t>{local_bins ? counters : 1}});
}

} // namespace cleat::detail
