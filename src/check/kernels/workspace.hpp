#pragma once

#include "check/kernels/inbox.hpp"

namespace cleat::check::kernels {

/// The device memory that the twins on one queue use, one launch after the other. Each function makes its
/// part ready for the sequence's launch, or throws CannotCheck.
class Workspace {
public:
    /// As many work-groups as any device runs at once.
    static constexpr std::uint32_t most_slots = 1 << 14;

    LastUse last_use;
    bool is_gated = false; ///< the last use may be waiting for a user event

    /// Set once a command on it has failed or was cancelled, so that its buffers may hold anything.
    const std::shared_ptr<std::atomic<bool>> is_spoiled = std::make_shared<std::atomic<bool>>(false);

    cl_mem report(Sequence& sequence);

    /// The report of the sequence's launch, on its way to the host.
    struct Delivery {
        std::shared_ptr<ReportWords> words;
        std::shared_ptr<std::atomic<bool>> is_blank; ///< setting it in time spares the next launch a fill
    };
    Delivery fetch_report(Sequence& sequence);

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
    std::shared_ptr<std::atomic<bool>> report_is_blank_;
    std::shared_ptr<Inbox> inbox_;
    Block cells_;
    Block group_memory_;
    /// How many hold only generations that were used since the last clearing.
    std::uint64_t clean_cell_bytes_ = 0;
    std::uint32_t generation_ = 1;
};

} // namespace cleat::check::kernels
