#include "flow/lane.hpp"

#include "core/access.hpp"
#include "core/memory.hpp"
#include "core/queue_state.hpp"
#include "core/streaming_copy.hpp"

#include <algorithm>
#include <cstring>

namespace cleat::detail {
namespace {

void write_target(const Target& target, std::uint64_t first, std::span<const std::byte> bytes) {
    if (target.write) {
        on_host([&] { target.write(first, bytes); });
    } else {
        copy_past_caches(bytes, &target.memory[first * target.type.size]);
    }
}

} // namespace

bool can_borrow(const DeviceInfo& device, const StreamedArray& array, std::size_t team_size) {
    const std::span<const std::byte> memory = array.memory();
    // A kernel loads a vector with its whole size as alignment, where C++ promises only the scalar's.
    const std::size_t alignment = std::size_t{1} << std::countr_zero(array.type().size);
    // A piece that failed halfway through changing its own input could not be redone.
    const bool may_need_redoing = array.source != nullptr && array.target != nullptr && team_size > 1;
    return device.kind == DeviceKind::cpu && !memory.empty() && !may_need_redoing &&
           reinterpret_cast<std::uintptr_t>(memory.data()) % alignment == 0;
}

Lane::Lane(const Queue& owner, std::span<const StreamedArray> arrays, std::uint64_t capacity,
           std::size_t team_size)
    : owner_{Access::state(owner)}, arrays_{arrays}, capacity_{capacity},
      team_size_{team_size}, queue_{owner_.take_sibling()}, buffers_(arrays.size()) {}

Lane::~Lane() {
    // After a failure, the queue ends instead, and so waits for commands that may still use the caller's
    // memory.
    if (!in_mid_piece_) {
        buffers_.clear();
        blocks_.clear();
        owner_.keep_sibling(queue_);
    }
}

void Lane::process(const Portion& piece, const PieceWork& work) {
    in_mid_piece_ = true;
    std::vector<Region> regions;
    regions.reserve(arrays_.size());
    for (std::size_t array = 0; array < arrays_.size(); ++array) {
        regions.push_back(load(array, piece));
    }
    work(piece, regions);
    deliver(regions, piece);
    in_mid_piece_ = false;
}

/// The nth output comes back through the block of the nth input. Half as many blocks are likelier to stay in
/// the host's last-level cache.
template <typename End>
PinnedPool::Lease& Lane::block_for(std::size_t array, End StreamedArray::*end) {
    const auto place = static_cast<std::size_t>(std::ranges::count_if(
        arrays_.first(array), [&](const StreamedArray& other) { return other.*end != nullptr; }));
    while (blocks_.size() <= place) {
        blocks_.emplace_back(Access::state(queue_.context()).pinned());
    }
    return blocks_[place];
}

Region Lane::load(std::size_t array, const Portion& piece) {
    const StreamedArray& streamed = arrays_[array];
    const std::size_t element_size = streamed.type().size;
    const std::size_t size = piece.count * element_size;
    if (borrows(array)) {
        return borrow(queue_, streamed.memory().subspan(piece.first * element_size, size),
                      streamed.target != nullptr ? Use::write : Use::read);
    }

    std::optional<Scratch>& buffer = buffers_[array];
    if (!buffer) {
        buffer.emplace(queue_, capacity_ * element_size);
    }
    Region region = buffer->region().slice(0, piece.count, element_size);
    if (streamed.source != nullptr && is_staged(array)) {
        PinnedPool::Lease& block = block_for(array, &StreamedArray::source);
        fill(array, piece, block.bytes().first(size));
        block.upload(queue_, region);
    } else if (streamed.source != nullptr) {
        const std::shared_ptr<void> mapped = Access::map(queue_, region, true);
        fill(array, piece, {static_cast<std::byte*>(mapped.get()), size});
    }
    return region;
}

void Lane::fill(std::size_t array, const Portion& piece, std::span<std::byte> bytes) const {
    const Source& source = *arrays_[array].source;
    if (piece.held) {
        const std::size_t start = (piece.first - piece.held->first) * source.type.size;
        std::memcpy(bytes.data(), &piece.held->arrays[array][start], bytes.size());
        return;
    }
    on_host([&] {
        if (read_source(source, piece.first, bytes) != piece.count) {
            throw Error{ErrorKind::usage, "a stream ended before its stated length"};
        }
    });
}

/// Every output is on the host before any is delivered, so a device that fails delivers nothing.
void Lane::deliver(std::span<const Region> regions, const Portion& piece) {
    std::vector<std::shared_ptr<void>> mappings(arrays_.size());
    std::vector<const void*> results(arrays_.size());
    for (std::size_t array = 0; array < arrays_.size(); ++array) {
        if (arrays_[array].target == nullptr) {
            continue;
        }
        if (is_staged(array)) {
            PinnedPool::Lease& block = block_for(array, &StreamedArray::target);
            block.download(queue_, regions[array]);
            results[array] = block.bytes().data();
        } else {
            // Mapping a borrowed array is what makes the kernel's writes visible in it.
            mappings[array] = Access::map(queue_, regions[array], false);
            results[array] = borrows(array) ? nullptr : mappings[array].get();
        }
    }
    for (std::size_t array = 0; array < arrays_.size(); ++array) {
        if (results[array] != nullptr) {
            write_target(*arrays_[array].target, piece.first,
                         {static_cast<const std::byte*>(results[array]), regions[array].size()});
        }
    }
}

} // namespace cleat::detail
