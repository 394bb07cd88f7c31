#pragma once

#include "apps/som/problem.hpp"
#include "apps/som/tuning.hpp"

#include <cleat/queue.hpp>

namespace cleat::som {

/// Two units, and the bits of their scores or squared distances.
using PairRecord = std::array<std::uint32_t, 4>;

/// Finds the two best units of rows that are on a device, one batch at a time.
class Search {
public:
    /// The device memory that it takes.
    static std::uint64_t bytes(const Problem& problem, const Tuning& tuning, std::uint64_t batch_rows);

    /// `batch_rows` is a multiple of the tuning's group_rows(). `problem` has to outlive this object.
    Search(const Queue& queue, const TunedProgram& tuned, const Problem& problem, std::uint64_t batch_rows);

    /// Call it again whenever the codebook has changed.
    void use_codebook(const View<const Quad>& codebook);

    /// The result has one record for each row, and lasts until the next call.
    View<const PairRecord> run(const View<const Quad>& rows) const;

    Match decode(const PairRecord& record) const;

private:
    Queue queue_;
    const Problem& problem_;
    Tuning tuning_;
    Kernel pack_rows_;
    Kernel pack_units_;
    Kernel search_;
    Kernel refine_;
    std::uint64_t depth_; ///< the quads of terms in one product
    std::uint64_t units_per_launch_;
    View<const Quad> codebook_;
    Buffer<float> center_;
    Buffer<float> biases_;
    Buffer<float> unit_terms_;
    Buffer<float> row_terms_;
    Buffer<PairRecord> candidates_;
    Buffer<PairRecord> matches_;
};

} // namespace cleat::som
