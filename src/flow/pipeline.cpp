#include "flow/pipeline.hpp"

#include "base/units.hpp"
#include "core/access.hpp"
#include "core/parallel.hpp"
#include "flow/lane.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace cleat::detail {
namespace {

[[noreturn]] void reject_lengths(std::uint64_t shorter, std::string_view longer) {
    throw Error{ErrorKind::usage, fmt::format("the arrays differ in length: one has {}, another {}",
                                              base::counted(shorter, "element"), longer)};
}

std::optional<std::uint64_t> length_of(const StreamedArray& array) {
    if (array.source != nullptr) {
        return array.source->count;
    }
    return array.target->write ? std::nullopt
                               : std::optional{array.target->memory.size() / array.type().size};
}

std::optional<std::uint64_t> common_length(std::span<const StreamedArray> arrays) {
    std::optional<std::uint64_t> common;
    for (const StreamedArray& array : arrays) {
        const std::optional<std::uint64_t> length = length_of(array);
        if (length && common && length != common) {
            reject_lengths(std::min(*length, *common), base::with_commas(std::max(*length, *common)));
        }
        common = length ? length : common;
    }
    return common;
}

/// Reads the next piece of every input, for jobs with an input that cannot be read twice.
Portion pull_piece(std::span<const StreamedArray> arrays, std::uint64_t first, std::uint64_t most) {
    auto held = std::make_shared<HeldElements>(
        HeldElements{first, std::vector<std::vector<std::byte>>(arrays.size())});
    std::optional<std::uint64_t> count;
    for (std::size_t index = 0; index < arrays.size(); ++index) {
        const StreamedArray& array = arrays[index];
        std::optional<std::uint64_t> got;
        if (array.source != nullptr) {
            held->arrays[index].resize(most * array.type().size);
            got = read_source(*array.source, first, held->arrays[index]);
        } else if (const std::optional<std::uint64_t> length = length_of(array)) {
            got = std::min(most, *length - first);
        }
        if (got && count && got != count) {
            reject_lengths(first + std::min(*got, *count), "more");
        }
        count = got ? got : count;
    }
    return {first, *count, std::move(held)};
}

/// The lanes of one device.
std::vector<WorkerPlan> plan_lanes(TeamState& team, std::size_t device, std::span<const StreamedArray> arrays,
                                   const Job& job) {
    constexpr std::uint64_t kept_for_the_work = 64 << 10;
    constexpr std::uint64_t most_borrowed_bytes = 256 << 20;
    constexpr std::uint64_t most_pinned_blocks = 48;
    // A whole number of work-groups of any usual size, and of any alignment.
    constexpr std::uint64_t round_size = 1024;

    const DeviceInfo& info = team.devices()[device].info();
    std::uint64_t widest = 0;
    std::uint64_t bytes_per_element = 0;
    for (const StreamedArray& array : arrays) {
        widest = std::max<std::uint64_t>(widest, array.type().size);
        bytes_per_element += array.type().size;
    }
    if (widest > PinnedPool::block_size) {
        throw Error{ErrorKind::usage,
                    fmt::format("cannot stream elements of {}: the limit is {}", base::format_bytes(widest),
                                base::format_bytes(PinnedPool::block_size))};
    }

    // One thread cannot fill pinned memory as fast as the bus empties it.
    std::uint64_t lanes =
        info.shares_host_memory || job.pull
            ? 2
            : std::clamp<std::uint64_t>(std::min(usable_cores(), most_pinned_blocks / arrays.size()), 3, 16);
    const std::uint64_t memory = team.free_memory(device);
    lanes = std::clamp<std::uint64_t>(memory / (4 * kept_for_the_work), 1, lanes);
    const std::uint64_t room = memory / lanes - std::min(memory / lanes / 2, kept_for_the_work);
    const auto fitting = [&](std::uint64_t bytes_per_array) {
        const std::uint64_t size =
            std::min(std::min(bytes_per_array, info.max_buffer) / widest, room / bytes_per_element);
        return size > round_size ? size / round_size * round_size : std::max<std::uint64_t>(size, 1);
    };

    WorkerPlan plan{device, info.kind == DeviceKind::cpu, fitting(PinnedPool::block_size)};
    plan.reserve = team.reserve(device, bytes_per_element);
    if (job.count && !job.pull) {
        plan.least = std::clamp<std::uint64_t>(*job.count, 1, plan.least);
        lanes = std::clamp<std::uint64_t>(*job.count / plan.least, 1, lanes);
    }
    const bool needs_no_buffers = !job.pull && std::ranges::all_of(arrays, [&](const StreamedArray& array) {
        return can_borrow(info, array, team.devices().size());
    });
    plan.most = needs_no_buffers ? fitting(most_borrowed_bytes) : plan.least;
    return std::vector(lanes, plan);
}

} // namespace

std::vector<std::uint64_t> stream_through(const Team& team, std::span<const StreamedArray> arrays,
                                          const std::function<PieceWork(const Queue&, std::size_t)>& prepare,
                                          const Progress& progress) {
    TeamState& state = Access::state(team);
    Job job{.count = common_length(arrays), .progress = progress};
    if (std::ranges::any_of(arrays, [](const StreamedArray& array) {
            return array.source != nullptr && array.source->in_order;
        })) {
        job.pull = [&](std::uint64_t first, std::uint64_t most) { return pull_piece(arrays, first, most); };
    } else if (!job.count) {
        throw Error{ErrorKind::usage, "nothing tells the number of elements to stream",
                    "pass a Stream, or a Sink over memory"};
    }
    for (std::size_t device = 0; device < team.devices().size(); ++device) {
        std::ranges::copy(plan_lanes(state, device, arrays, job), std::back_inserter(job.workers));
    }
    job.prepare = [&](const WorkerPlan& plan) {
        const auto lane =
            std::make_shared<Lane>(state.queue(plan.device), arrays, plan.least, team.devices().size());
        return [lane, work = prepare(lane->queue(), plan.device)](const Portion& piece) {
            lane->process(piece, work);
        };
    };
    return dispatch(state, job);
}

std::size_t read_source(const Source& source, std::uint64_t first, std::span<std::byte> bytes) {
    const std::size_t size = source.type.size;
    if (source.count && !source.in_order) {
        bytes = bytes.first(std::min<std::uint64_t>(bytes.size(), (*source.count - first) * size));
    }
    if (bytes.empty()) {
        return 0;
    }
    if (source.read) {
        return source.read(first, bytes);
    }
    std::memcpy(bytes.data(), &source.memory[first * size], bytes.size());
    return bytes.size() / size;
}

Source slice_source(const Source& source, std::uint64_t first, std::uint64_t count) {
    Source slice = source;
    slice.count = count;
    if (!source.memory.empty()) {
        slice.memory = source.memory.subspan(first * source.type.size, count * source.type.size);
    }
    if (source.read) {
        slice.read = [read = source.read, first](std::uint64_t index, std::span<std::byte> bytes) {
            return read(first + index, bytes);
        };
    }
    return slice;
}

} // namespace cleat::detail
