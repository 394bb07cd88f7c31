#include "apps/som/search.hpp"

#include "io/words.hpp"

#include <fmt/format.h>

#include <bit>

namespace cleat::som {
namespace {

std::uint64_t depth_of(const Problem& problem, const Tuning& tuning) {
    return round_up(std::uint64_t{problem.quads} * (problem.has_gaps ? 2 : 1), tuning.tensor_search ? 4 : 1);
}

std::uint64_t padded_units(const Problem& problem, const Tuning& tuning) {
    return round_up(problem.lattice.units(), tuning.tile_units);
}

/// Whole tiles, and as many as the device's limit on loops allows with a margin.
std::uint64_t units_per_launch(const Problem& problem, const Tuning& tuning, const Device& device) {
    const std::uint64_t tiles = tuning.loop_turns / (4 * (depth_of(problem, tuning) + 8)) / tuning.tile_units;
    if (tiles == 0) {
        throw Error{fmt::format("'{}' stops a loop after {} turns, which is too few for {}",
                                device.info().name, io::with_commas(tuning.loop_turns),
                                io::counted(problem.rows.features, "feature")),
                    "choose another device"};
    }
    return tiles * tuning.tile_units;
}

} // namespace

std::uint64_t Search::bytes(const Problem& problem, const Tuning& tuning, std::uint64_t batch_rows) {
    const std::uint64_t units = padded_units(problem, tuning);
    return (problem.quads + (units + batch_rows) * depth_of(problem, tuning)) * sizeof(Quad) +
           units * sizeof(float) + batch_rows * (tuning.sharers() + 1) * sizeof(PairRecord);
}

Search::Search(const Queue& queue, const TunedProgram& tuned, const Problem& problem,
               std::uint64_t batch_rows)
    : queue_{queue}, problem_{problem}, tuning_{tuned.tuning}, pack_rows_{tuned.program.kernel("pack_rows")},
      pack_units_{tuned.program.kernel("pack_units")}, search_{tuned.program.kernel("search")},
      refine_{tuned.program.kernel("refine")}, depth_{depth_of(problem, tuning_)},
      units_per_launch_{units_per_launch(problem, tuning_, queue.device())},
      center_{queue.upload(problem.center)}, biases_{queue, padded_units(problem, tuning_)},
      unit_terms_{queue, biases_.size() * depth_ * 4}, row_terms_{queue, batch_rows * depth_ * 4},
      candidates_{queue, batch_rows * tuning_.sharers()}, matches_{queue, batch_rows} {}

void Search::use_codebook(const View<const Quad>& codebook) {
    codebook_ = codebook;
    queue_.run(pack_units_, tuning_.grid(biases_.size() * depth_), codebook_, problem_.lattice.units(),
               biases_.size(), problem_.quads, depth_, std::uint32_t{problem_.has_gaps}, center_.as<Quad>(),
               problem_.term_gain, unit_terms_, biases_);
}

View<const PairRecord> Search::run(const View<const Quad>& rows) const {
    const std::uint64_t count = rows.size() / problem_.quads;
    const std::uint64_t padded_rows = round_up(count, tuning_.group_rows());
    queue_.run(pack_rows_, tuning_.grid(padded_rows * depth_), rows, count, padded_rows, problem_.quads,
               depth_, std::uint32_t{problem_.has_gaps}, center_.as<Quad>(), problem_.term_gain, row_terms_);

    // Both are some hundred times a score's rounding error: that of float32, and that of the least float16.
    const float doubt_ratio = 0x1p-14F * std::sqrt(static_cast<float>(problem_.rows.features));
    const float full_range = term_range * (problem_.distance_gain / problem_.term_gain);
    const float doubt_floor = 0x1p-26F * full_range * full_range;

    const Grid tiles{padded_rows / tuning_.panels / tuning_.tile_rows * (tuning_.tensor_search ? 32 : 1),
                     tuning_.unit_tiles};
    const std::uint64_t units = problem_.lattice.units();
    for (std::uint64_t first = 0; first < units; first += units_per_launch_) {
        const std::uint64_t end = std::min(first + units_per_launch_, units);
        queue_.run(search_, tiles, row_terms_, unit_terms_, biases_, depth_, first, end, padded_rows,
                   candidates_);
        queue_.run(refine_, tuning_.grid(count), rows, count, problem_.quads, codebook_, first, end,
                   candidates_, tuning_.sharers(), padded_rows, center_.as<Quad>(), problem_.distance_gain,
                   doubt_ratio, doubt_floor, matches_);
    }
    return matches_.slice(0, count);
}

Match Search::decode(const PairRecord& record) const {
    return {record[0], record[1], std::sqrt(std::bit_cast<float>(record[2])) / problem_.distance_gain};
}

} // namespace cleat::som
