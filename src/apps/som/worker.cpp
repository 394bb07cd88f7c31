#include "apps/som/worker.hpp"

#include "io/words.hpp"

#include <fmt/format.h>

#include <bit>

namespace cleat::som {
namespace {

/// Kernels index in 32 bits, and a tally may be twice as wide as a unit.
constexpr std::uint64_t most_codebook_bytes = std::uint64_t{4} << 30;

[[noreturn]] void refuse_map(const Lattice& lattice, std::size_t features, const Device& device,
                             const std::string& reason) {
    throw Error{fmt::format("a map of {}x{} with {} is too large for the memory of '{}': {}", lattice.rows,
                            lattice.columns, io::counted(features, "feature"), device.info().name, reason),
                "choose a smaller map or fewer features, or allow more memory"};
}

/// A power of two that keeps launches short, and leaves most of the free memory to the rows.
std::uint64_t choose_batch_rows(const Queue& queue, const Problem& problem, const Tuning& tuning,
                                const WorkerOptions& options) {
    const std::uint64_t row_bytes = problem.quads * sizeof(Quad);
    const std::uint64_t units = problem.lattice.units();
    const auto bytes_with = [&](std::uint64_t rows) {
        return (units + rows) * row_bytes + Search::bytes(problem, tuning, rows) +
               (options.trains ? Update::bytes(problem, tuning, rows) : 0) +
               (options.trains && Screen::suits(problem, tuning) ? Screen::bytes(problem, tuning, rows) : 0);
    };
    const DeviceInfo& device = queue.device().info();
    const std::uint64_t free = queue.context().memory_limit() - queue.context().memory_in_use();
    const std::uint64_t least = tuning.group_rows();
    if (bytes_with(least) > free) {
        refuse_map(problem.lattice, problem.rows.features, queue.device(),
                   fmt::format("it needs {}, and may use {}", io::format_bytes(bytes_with(least)),
                               io::format_bytes(free)));
    }
    const std::uint64_t row_scratch = bytes_with(1) - bytes_with(0);
    const std::uint64_t scratch =
        std::min({(free - bytes_with(0)) / 4, device.max_buffer, std::uint64_t{1} << 30});
    const std::uint64_t brief =
        std::max(tuning.batch_products / (units * problem.rows.features), 4 * least * device.compute_units);
    return std::max(least, std::bit_floor(std::min({scratch / row_scratch, brief, options.grain})));
}

} // namespace

void require_room_for_map(std::span<const Device> devices, const Lattice& lattice, std::size_t features) {
    const Device& roomiest =
        *std::ranges::max_element(devices, {}, [](const Device& device) { return device.info().max_buffer; });
    // The widest buffer holds two tallies of 8 bytes for each value.
    const std::uint64_t most = std::min(roomiest.info().max_buffer / 4, most_codebook_bytes);
    const std::uint64_t bytes = lattice.units() * ((features + 3) / 4) * sizeof(Quad);
    if (bytes > most) {
        refuse_map(lattice, features, roomiest,
                   fmt::format("its codebook takes {}, and may take {}", io::format_bytes(bytes),
                               io::format_bytes(most)));
    }
}

Worker::Worker(const Queue& queue, const Problem& problem, const WorkerOptions& options)
    : queue_{queue}, problem_{problem}, tuned_{options.tuning ? build_program(queue, *options.tuning)
                                                              : build_program(queue, problem.quads)},
      batch_rows_{choose_batch_rows(queue, problem, tuned_.tuning, options)},
      codebook_{queue, std::uint64_t{problem.lattice.units()} * problem.quads},
      search_{queue, tuned_, problem, batch_rows_}, rows_{queue, problem, batch_rows_, options.trains} {
    if (options.trains) {
        update_.emplace(queue, tuned_, problem, batch_rows_);
    }
    if (options.trains && Screen::suits(problem, tuned_.tuning)) {
        screen_.emplace(queue, tuned_, problem, batch_rows_);
    }
}

std::vector<float> Worker::codebook() const {
    return problem_.unpad_codebook(queue_.download(codebook_));
}

void Worker::set_codebook(std::span<const float> codebook) {
    queue_.write(codebook_, problem_.pad_codebook(codebook));
    note_new_codebook();
}

void Worker::tally(RowRange range, const BatchDone& done) {
    // The host reads the next batch while the device works on this one.
    Event previous;
    for (std::uint64_t offset = 0; offset < range.count; offset += batch_rows_) {
        const RowRange batch{range.first + offset, std::min(batch_rows_, range.count - offset)};
        const View<const Quad> rows = rows_.fetch(batch);
        update_->add(rows, screen_ ? screen_->run(batch.first, rows) : search_.run(rows));
        std::exchange(previous, queue_.mark()).wait();
        done(batch.count);
    }
    previous.wait();
}

void Worker::match(std::uint64_t first, std::span<Match> matches, const BatchDone& done) {
    if (!search_has_codebook_) {
        search_.use_codebook(codebook_);
        search_has_codebook_ = true;
    }
    for (std::uint64_t offset = 0; offset < matches.size(); offset += batch_rows_) {
        const RowRange batch{first + offset, std::min(batch_rows_, matches.size() - offset)};
        std::ranges::transform(queue_.download(search_.run(rows_.fetch(batch))), &matches[offset],
                               [this](const PairRecord& record) { return search_.decode(record); });
        done(batch.count);
    }
}

void Worker::note_new_codebook() {
    search_has_codebook_ = !screen_;
    if (screen_) {
        screen_->use_codebook(codebook_);
    } else {
        search_.use_codebook(codebook_);
    }
}

void Worker::step(const WeightTable& table) {
    update_->apply(table, codebook_);
    note_new_codebook();
    queue_.finish();
}

} // namespace cleat::som
