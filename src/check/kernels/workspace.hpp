#pragma once

#include "check/kernels/sequence.hpp"

namespace cleat::check::kernels {

/// The device memory that the twins on one queue use, one launch after the other. Each function makes its
/// part ready for the sequence's launch, or throws CannotCheck.
class Workspace {
public:
    /// As many work-groups as any device runs at once.
    static constexpr std::uint32_t most_slots = 1 << 14;

    LastUse last_use;
    bool is_gated = false; ///< the last use may be waiting for a user event

    cl_mem report(Sequence& sequence);

    /// Race cells. Those of earlier launches have another generation, so clearing is rare.
    cl_mem cells(Sequence& sequence, std::uint64_t bytes);
    std::uint64_t cell_capacity() const { return cells_.size; }
    std::uint32_t generation() const { return generation_; }

    cl_mem group_memory(const Sequence& sequence, std::uint64_t bytes);

private:
    struct Block {
        Shared<cl_mem> buffer;
        std::uint64_t size = 0;

        /// Returns whether the buffer is a new one.
        bool reserve(const Sequence& sequence, std::uint64_t bytes);
    };

    Block report_;
    Block cells_;
    Block group_memory_;
    std::uint64_t clean_cell_bytes_ =
        0; ///< how many hold only generations that were used since the last clearing
    std::uint32_t generation_ = 1;
};

} // namespace cleat::check::kernels
