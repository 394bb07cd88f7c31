// Moves arrays through a team's devices in pieces.
//
// Each device gets several lanes: a thread with its own queue and buffers, which reads, uploads, computes and
// downloads one piece after the other. Lanes are at different steps at any time, so the steps overlap.
#pragma once

#include "flow/dispatcher.hpp"

#include <cleat/run_streamed.hpp>

namespace cleat::detail {

/// An input, an output, or both (in place).
struct StreamedArray {
    const Source* source = nullptr;
    const Target* target = nullptr;

    const ValueType& type() const { return source != nullptr ? source->type : target->type; }
    std::span<const std::byte> memory() const { return source != nullptr ? source->memory : target->memory; }
};

/// Enqueues the work on one piece, whose arrays are in `regions`. Outputs are fetched afterwards.
using PieceWork = std::function<void(const Portion& piece, std::span<const Region> regions)>;

/// `prepare` is called once for each lane, with the lane's queue and its device's index in the team.
/// Returns how many elements each device did.
std::vector<std::uint64_t>
stream_through(const Team& team, std::span<const StreamedArray> arrays,
               const std::function<PieceWork(const Queue&, std::size_t device)>& prepare,
               const Progress& progress);

/// Fills `bytes` with a source's elements from `first` on, and returns their number: fewer only at its end.
std::size_t read_source(const Source& source, std::uint64_t first, std::span<std::byte> bytes);

/// `count` elements from `first` on, of a source that can be read in any order.
Source slice_source(const Source& source, std::uint64_t first, std::uint64_t count);

} // namespace cleat::detail
