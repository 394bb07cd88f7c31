#pragma once

#include "apps/som/neighbourhood.hpp"
#include "apps/som/search.hpp"

#include <optional>

namespace cleat::som {

/// Sums of rows by their best unit, in fixed point: see kernels/tally.cl. They add up element by element.
using Tallies = std::vector<std::int64_t>;

/// Sums rows by their best unit on a device, and makes the next codebook from the sums.
class Update {
public:
    /// The device memory that it takes.
    static std::uint64_t bytes(const Problem& problem, const Tuning& tuning, std::uint64_t batch_rows);

    /// `problem` has to outlive this object.
    Update(const Queue& queue, const TunedProgram& tuned, const Problem& problem, std::uint64_t batch_rows);

    void clear();
    void add(const View<const Quad>& rows, const View<const PairRecord>& matches);

    Tallies tallies() const { return queue_.download(tallies_); }
    void set_tallies(const Tallies& tallies);

    /// Moves the units, and clears the tallies.
    void apply(const WeightTable& table, const View<Quad>& codebook);

private:
    using TallyQuad = std::array<std::int64_t, 4>;

    /// What a GPU needs to list a batch's rows by their units.
    struct Grouping {
        Kernel count_rows;
        Kernel reserve_places;
        Kernel list_rows;
        Buffer<std::uint32_t> counts;
        Buffer<std::uint32_t> starts;
        Buffer<std::uint32_t> ranks;
        Buffer<std::array<std::uint32_t, 2>> list;
    };

    void add_in_groups(const Grouping& grouping, const View<const Quad>& rows,
                       const View<const PairRecord>& matches) const;

    Queue queue_;
    const Problem& problem_;
    Tuning tuning_;
    Kernel tally_;
    Kernel take_tallies_;
    Kernel smooth_;
    Kernel move_units_;
    std::uint64_t width_; ///< the quads in one unit's tally
    bool is_clear_ = false;
    Buffer<float> origin_;
    Buffer<float> precision_;
    Buffer<Quad> totals_;
    Buffer<Quad> smoothed_;
    Buffer<std::int64_t> tallies_;
    Buffer<float> weights_;
    Buffer<std::array<std::int32_t, 2>> spans_;
    std::optional<Grouping> grouping_;
};

} // namespace cleat::som
