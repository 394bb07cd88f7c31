#pragma once

#include "apps/som/row_cache.hpp"
#include "apps/som/screen.hpp"
#include "apps/som/update.hpp"

namespace cleat::som {

struct WorkerOptions {
    bool trains = false;
    /// A power of two. Ranges of rows start at multiples of it from the first, and it bounds a batch.
    std::uint64_t grain = 1;
    std::optional<Tuning> tuning;
};

/// Throws unless one of the devices could hold such a map, which is known before any row is read.
void require_room_for_map(std::span<const Device> devices, const Lattice& lattice, std::size_t features);

/// One device's copy of the map, and its work on rows.
class Worker {
public:
    /// Is told the rows that each batch has.
    using BatchDone = std::function<void(std::uint64_t rows)>;

    /// Throws if the map does not fit the device. `problem` has to outlive this object.
    Worker(const Queue& queue, const Problem& problem, const WorkerOptions& options);

    std::vector<float> codebook() const;
    void set_codebook(std::span<const float> codebook);

    /// These two return when the device has finished.
    void tally(RowRange range, const BatchDone& done);
    void match(std::uint64_t first, std::span<Match> matches, const BatchDone& done);

    /// Only for a worker that trains.
    Update& update() { return *update_; }

    /// Makes the next codebook from the tallies.
    void step(const WeightTable& table);

private:
    void note_new_codebook();

    Queue queue_;
    const Problem& problem_;
    TunedProgram tuned_;
    std::uint64_t batch_rows_;
    Buffer<Quad> codebook_;
    Search search_;
    bool search_has_codebook_ = false;
    std::optional<Screen> screen_;
    RowCache rows_;
    std::optional<Update> update_;
};

} // namespace cleat::som
