#include "apps/som/screen.hpp"

namespace cleat::som {
namespace {

constexpr std::uint64_t warp = 32;

std::uint64_t steps_of(const Problem& problem) {
    return round_up(problem.quads, 8) / 8;
}

std::uint64_t screened_units(const Problem& problem, const ScreenShape& shape) {
    return round_up(problem.lattice.units(), std::uint64_t{shape.tile} * shape.unit_tiles);
}

std::uint64_t screened_rows(std::uint64_t rows, const ScreenShape& shape) {
    return round_up(rows, std::uint64_t{shape.tile} * shape.row_tiles);
}

std::uint64_t notes_per_row(const Problem& problem, const ScreenShape& shape) {
    return screened_units(problem, shape) / shape.tile * 4;
}

} // namespace

bool Screen::suits(const Problem& problem, const Tuning& tuning) {
    // With gaps, half of the terms are marks of one large size, which would widen the margin.
    return tuning.screen.tile != 0 && !problem.has_gaps;
}

std::uint64_t Screen::bytes(const Problem& problem, const Tuning& tuning, std::uint64_t batch_rows) {
    const std::uint64_t packed = 4 * steps_of(problem) * sizeof(Heads) + sizeof(Lengths);
    const std::uint64_t padding = screened_rows(1, tuning.screen);
    return problem.quads * sizeof(Quad) + sizeof(Lengths) +
           screened_units(problem, tuning.screen) * (packed + sizeof(float)) +
           (batch_rows + padding) *
               (packed + notes_per_row(problem, tuning.screen) * sizeof(Note) + sizeof(PairRecord));
}

Screen::Screen(const Queue& queue, const TunedProgram& tuned, const Problem& problem,
               std::uint64_t batch_rows)
    : queue_{queue}, problem_{problem}, shape_{tuned.tuning.screen},
      pack_heads_{tuned.program.kernel("pack_heads")}, bound_units_{tuned.program.kernel("bound_units")},
      screen_{tuned.program.kernel("screen")}, choose_{tuned.program.kernel("choose")},
      steps_{steps_of(problem)}, center_{queue.upload(problem.center)}, biases_{queue, screened_units(
                                                                                           problem, shape_)},
      unit_heads_{queue, biases_.size() * 4 * steps_}, unit_lengths_{queue, biases_.size()},
      longest_unit_{queue, 1}, row_lengths_{queue, screened_rows(batch_rows, shape_)},
      row_heads_{queue, row_lengths_.size() * 4 * steps_},
      notes_{queue, row_lengths_.size() * notes_per_row(problem, shape_)}, matches_{queue, batch_rows} {}

void Screen::use_codebook(const View<const Quad>& codebook) {
    codebook_ = codebook;
    queue_.run(pack_heads_, warp * biases_.size(), codebook_, problem_.lattice.units(), problem_.quads,
               steps_, center_.as<Quad>(), -2 * problem_.term_gain, unit_heads_, unit_lengths_);
    queue_.run(bound_units_, 4 * warp, unit_lengths_, problem_.lattice.units(), biases_.size(), biases_,
               longest_unit_);
}

View<const PairRecord> Screen::run(std::uint64_t first_row, const View<const Quad>& rows) {
    const std::uint64_t count = rows.size() / problem_.quads;
    const std::uint64_t padded_rows = screened_rows(count, shape_);
    // Where all rows are one batch, they stay packed from epoch to epoch.
    if (packed_first_row_ != first_row) {
        packed_first_row_.reset();
        queue_.run(pack_heads_, warp * padded_rows, rows, count, problem_.quads, steps_, center_.as<Quad>(),
                   problem_.term_gain, row_heads_, row_lengths_);
        packed_first_row_ = first_row;
    }
    queue_.run(screen_, Grid{warp * biases_.size() / shape_.tile, padded_rows / shape_.tile}, row_heads_,
               row_lengths_, unit_heads_, biases_, longest_unit_, steps_, notes_);
    queue_.run(choose_, warp * count, rows, row_lengths_, problem_.quads, codebook_, longest_unit_, steps_,
               notes_, notes_per_row(problem_, shape_), problem_.distance_gain, matches_);
    return matches_.slice(0, count);
}

} // namespace cleat::som
