#pragma once

#include "algorithms/common/zeros.hpp"
#include "algorithms/sum/exact_sum.hpp"
#include "algorithms/sum/tuning.hpp"
#include "core/library_programs.hpp"

#include <cleat/stream.hpp>
#include <cleat/team.hpp>

namespace cleat::detail {

/// How the elements of an array to be summed are stored.
struct Operand {
    ElementType type;
    bool swapped = false;
};

/// Sums one operand, or the products of two, in device memory.
class Summation {
public:
    Summation(const Queue& queue, std::span<const Operand> operands);
    Summation(const Queue& queue, std::span<const Operand> operands, const SumTuning& tuning);

    /// Takes a region for each operand, of equally many elements, and waits for the result.
    ExactSum operator()(std::span<const Region> regions) const;

private:
    void enqueue(std::span<const Region> regions, std::uint64_t first, std::uint64_t count, Zeros& total,
                 const ScratchArray& result) const;

    Queue queue_;
    std::vector<Operand> operands_;
    std::shared_ptr<const LibraryProgram> program_;
    SumTuning tuning_;
};

struct StreamedSum {
    ExactSum sum;
    std::vector<std::uint64_t> shares; ///< the elements that each device of the team added
};

/// Sums one source, or the products of two.
StreamedSum sum_sources(const Team& team, std::span<const Source> sources, const Progress& progress);

} // namespace cleat::detail
