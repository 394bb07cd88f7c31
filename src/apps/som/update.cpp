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

std::uint64_t Update::bytes(const Problem& problem, const Tuning& tuning, std::uint64_t batch_rows) {
    const Lattice& lattice = problem.lattice;
    const std::uint64_t grouping_words =
        tuning.serial ? 0 : 2 * (std::uint64_t{lattice.units()} + 2) + 3 * batch_rows;
    return grouping_words * sizeof(std::uint32_t) +
           lattice.units() * tally_width(problem) * (2 * sizeof(Quad) + sizeof(TallyQuad)) +
           2 * sizeof(Quad) * problem.quads +
           WeightTable::lines(lattice) * (WeightTable::line_length(lattice) + 2) * sizeof(float);
}

Update::Update(const Queue& queue, const TunedProgram& tuned, const Problem& problem,
               std::uint64_t batch_rows)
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
    if (!tuning_.serial) {
        const std::vector<std::uint32_t> zeros(problem.lattice.units() + 2);
        grouping_ = {tuned.program.kernel("count_rows"),
                     tuned.program.kernel("reserve_places"),
                     tuned.program.kernel("list_rows"),
                     queue.upload(zeros),
                     {queue, zeros.size()},
                     {queue, batch_rows},
                     {queue, batch_rows}};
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
    if (grouping_) {
        add_in_groups(*grouping_, rows, matches);
        return;
    }
    const Grid owners = Grid{std::bit_ceil(queue_.device().info().compute_units)}.in_groups_of(1);
    queue_.run(tally_, owners, rows, matches.size(), problem_.quads, matches, origin_.as<Quad>(),
               precision_.as<Quad>(), std::uint32_t{problem_.has_gaps}, width_, tallies_.as<TallyQuad>());
}

void Update::add_in_groups(const Grouping& grouping, const View<const Quad>& rows,
                           const View<const PairRecord>& matches) const {
    const std::uint64_t count = matches.size();
    const std::uint32_t units = problem_.lattice.units();
    queue_.run(grouping.count_rows, tuning_.grid(count), matches, count, units, grouping.counts,
               grouping.ranks);
    queue_.run(grouping.reserve_places, tuning_.grid(units + 1), units, grouping.counts, grouping.starts);
    queue_.run(grouping.list_rows, tuning_.grid(count), matches, count, units, grouping.starts,
               grouping.ranks, grouping.counts, grouping.list);
    const std::uint64_t runs = round_up(count, tally_run) / tally_run;
    queue_.run(tally_, tuning_.grid(runs * 4 * problem_.quads), rows.as<const float>(), count, problem_.quads,
               grouping.list, origin_, precision_, std::uint32_t{problem_.has_gaps}, width_, tallies_);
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
