#include "apps/som/update.hpp"

#include "io/words.hpp"

#include <fmt/format.h>

#include <bit>

namespace cleat::som {
namespace {

std::uint64_t tally_width(const Problem& problem) {
    return problem.quads + (problem.has_gaps ? problem.quads : 1);
}

} // namespace

std::uint64_t Update::bytes(const Problem& problem) {
    const Lattice& lattice = problem.lattice;
    return lattice.units() * tally_width(problem) * (2 * sizeof(Quad) + sizeof(TallyQuad)) +
           2 * sizeof(Quad) * problem.quads +
           WeightTable::lines(lattice) * (WeightTable::line_length(lattice) + 2) * sizeof(float);
}

Update::Update(const Queue& queue, const TunedProgram& tuned, const Problem& problem)
    : queue_{queue}, problem_{problem}, tuning_{tuned.tuning}, tally_{tuned.program.kernel("tally")},
      take_tallies_{tuned.program.kernel("take_tallies")}, smooth_{tuned.program.kernel("smooth")},
      move_units_{tuned.program.kernel("move_units")}, width_{tally_width(problem)}, origin_{queue.upload(
                                                                                         problem.origin)},
      precision_{queue.upload(problem.precision)}, totals_{queue, problem.lattice.units() * width_},
      smoothed_{queue, totals_.size()}, tallies_{queue, 4 * totals_.size()},
      weights_{queue, WeightTable::lines(problem.lattice) * WeightTable::line_length(problem.lattice)},
      spans_{queue, WeightTable::lines(problem.lattice)} {
    if (problem.lattice.units() + 8 * std::uint64_t{problem.lattice.rows} > tuning_.loop_turns) {
        throw Error{fmt::format("'{}' stops a loop after {} turns, which is too few for a map of {}x{}",
                                queue.device().info().name, io::with_commas(tuning_.loop_turns),
                                problem.lattice.rows, problem.lattice.columns),
                    "choose another device"};
    }
}

void Update::clear() {
    if (!is_clear_) {
        queue_.write(tallies_, Tallies(tallies_.size()));
        is_clear_ = true;
    }
}

void Update::add(const View<const Quad>& rows, const View<const PairRecord>& matches) {
    is_clear_ = false;
    const std::uint32_t has_gaps = problem_.has_gaps ? 1 : 0;
    if (!tuning_.serial) {
        queue_.run(tally_, tuning_.grid(4 * rows.size()), rows.as<const float>(), matches.size(),
                   problem_.quads, matches, origin_, precision_, has_gaps, width_, tallies_);
    } else {
        const Grid owners = Grid{std::bit_ceil(queue_.device().info().compute_units)}.in_groups_of(1);
        queue_.run(tally_, owners, rows, matches.size(), problem_.quads, matches, origin_.as<Quad>(),
                   precision_.as<Quad>(), has_gaps, width_, tallies_.as<TallyQuad>());
    }
}

void Update::set_tallies(const Tallies& tallies) {
    is_clear_ = false;
    queue_.write(tallies_, tallies);
}

void Update::apply(const WeightTable& table, const View<Quad>& codebook) {
    const Lattice& lattice = problem_.lattice;
    const std::uint64_t strips = (lattice.columns + smoothing_strip - 1) / smoothing_strip;
    queue_.run(take_tallies_, tuning_.grid(totals_.size()), tallies_.as<TallyQuad>(), lattice.units(), width_,
               totals_);
    is_clear_ = true;
    queue_.write(weights_, table.weights);
    queue_.write(spans_, table.spans);
    queue_.run(smooth_, tuning_.grid(lattice.rows * strips * width_), totals_, width_, lattice.rows,
               lattice.columns, weights_, WeightTable::line_length(lattice), spans_, smoothed_);
    queue_.run(move_units_, tuning_.grid(codebook.size()), smoothed_, lattice.units(), problem_.quads,
               std::uint32_t{problem_.has_gaps}, width_, origin_.as<Quad>(), precision_.as<Quad>(), codebook);
}

} // namespace cleat::som
