#pragma once

#include "apps/som/search.hpp"

#include <optional>

namespace cleat::som {

/// Finds only the best unit of rows, as training needs, and sooner than Search. See kernels/screen.cl.
class Screen {
public:
    static bool suits(const Problem& problem, const Tuning& tuning);

    /// The device memory that it takes.
    static std::uint64_t bytes(const Problem& problem, const Tuning& tuning, std::uint64_t batch_rows);

    /// `problem` has to outlive this object.
    Screen(const Queue& queue, const TunedProgram& tuned, const Problem& problem, std::uint64_t batch_rows);

    /// Call it again whenever the codebook has changed.
    void use_codebook(const View<const Quad>& codebook);

    /// Takes the rows from `first_row` on. The result has one record for each, and lasts until the next call.
    View<const PairRecord> run(std::uint64_t first_row, const View<const Quad>& rows);

private:
    using Heads = std::array<std::uint32_t, 4>;
    using Lengths = std::array<float, 2>;
    using Note = std::array<std::uint32_t, 2>;

    Queue queue_;
    const Problem& problem_;
    ScreenShape shape_;
    Kernel pack_heads_;
    Kernel bound_units_;
    Kernel screen_;
    Kernel choose_;
    std::uint64_t steps_;
    View<const Quad> codebook_;
    std::optional<std::uint64_t> packed_first_row_;
    Buffer<float> center_;
    Buffer<float> biases_;
    Buffer<Heads> unit_heads_;
    Buffer<Lengths> unit_lengths_;
    Buffer<Lengths> longest_unit_;
    Buffer<Lengths> row_lengths_;
    Buffer<Heads> row_heads_;
    Buffer<Note> notes_;
    Buffer<PairRecord> matches_;
};

} // namespace cleat::som
