#include "check/kernels/workspace.hpp"

#include "base/units.hpp"
#include "check/twin/layout.h"

#include <fmt/format.h>

namespace cleat::check::kernels {

bool Workspace::Block::reserve(const Sequence& sequence, std::uint64_t bytes) {
    if (bytes <= size) {
        return false;
    }
    *this = {};
    buffer = allocate(*sequence.command().queue->context, bytes);
    if (!buffer) {
        throw CannotCheck{fmt::format("there is no room for {} of shadow memory", base::format_bytes(bytes))};
    }
    size = bytes;
    return true;
}

cl_mem Workspace::report(Sequence& sequence) {
    constexpr std::uint64_t word = sizeof(std::uint32_t);
    const bool is_new = report_.reserve(sequence, (twin_slots_at + 2 * std::uint64_t{most_slots}) * word);
    sequence.fill(report_.buffer.get(), {0, is_new ? report_.size : twin_report_words * word}, 0);
    return report_.buffer.get();
}

cl_mem Workspace::cells(Sequence& sequence, std::uint64_t bytes) {
    if (bytes == 0) {
        return nullptr;
    }
    if (cells_.reserve(sequence, bytes) || generation_ == twin_last_generation) {
        clean_cell_bytes_ = 0;
        generation_ = 0;
    }
    ++generation_;
    if (bytes > clean_cell_bytes_) {
        sequence.fill(cells_.buffer.get(), {clean_cell_bytes_, bytes}, 0);
        clean_cell_bytes_ = bytes;
    }
    return cells_.buffer.get();
}

cl_mem Workspace::group_memory(const Sequence& sequence, std::uint64_t bytes) {
    group_memory_.reserve(sequence, bytes);
    return group_memory_.buffer.get();
}

} // namespace cleat::check::kernels
