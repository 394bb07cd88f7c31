#include "core/slicing.hpp"

#include "core/access.hpp"
#include "core/grid_check.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::detail {
namespace {

/// Pieces are whole groups, so the choice of their shape cannot be left to the driver.
Grid with_some_group(const KernelState& kernel, const Grid& grid) {
    if (grid.has_group()) {
        return grid;
    }
    std::uint64_t room = std::min<std::uint64_t>(256, kernel.limits().max_group_size);
    Grid::Shape group{};
    for (std::size_t axis = 0; axis < group.size(); ++axis) {
        group[axis] = std::min<std::uint64_t>(room, kernel.program().device().info().max_group_shape[axis]);
        while (grid.items()[axis] % group[axis] != 0) {
            --group[axis];
        }
        room /= group[axis];
    }
    return grid.in_groups_of(group[0], group[1], group[2]);
}

Grid::Shape group_counts(const Grid& grid) {
    const auto along = [&](std::size_t axis) { return grid.items()[axis] / grid.group()[axis]; };
    return {along(0), along(1), along(2)};
}

/// The global offset that sliced_grid.cl reads, for a piece that starts at group 0. Some drivers keep only 32
/// bits of an offset, so there is none for a grid beyond these bounds.
std::optional<std::array<std::size_t, 3>> encode_grid(const Grid& grid) {
    const Grid::Shape groups = group_counts(grid);
    const bool is_3d = grid.dimensions() == 3;
    if (volume(groups) >= 1U << 30 || groups[1] >= 1U << (is_3d ? 14 : 28) || groups[2] >= 1U << 14) {
        return std::nullopt;
    }
    constexpr std::uint64_t piece_mark = 1U << 30;
    const std::uint64_t rest = is_3d ? groups[1] | groups[2] << 14 : groups[1];
    return {{0, groups[0], piece_mark | rest << 2 | grid.dimensions()}};
}

} // namespace

bool is_sliced_by_default(const QueueState& queue, const KernelState& kernel, const Grid& grid) {
    const DeviceInfo& device = kernel.program().device().info();
    if (!queue.slices_long_launches() || kernel.program().origin() != Origin::user) {
        return false;
    }
    const Grid grouped = with_some_group(kernel, grid);
    return volume(group_counts(grouped)) > device.compute_units && encode_grid(grouped) &&
           kernel.program().sliced_twin() != nullptr;
}

std::uint64_t next_piece_size(std::uint64_t groups, std::chrono::nanoseconds elapsed,
                              std::chrono::nanoseconds budget) {
    // Aiming at a quarter of the budget leaves room for groups that cost more than the last ones.
    const double fitting =
        0.25 * static_cast<double>(budget.count()) / static_cast<double>(elapsed.count() + 1);
    return std::max<std::uint64_t>(
        1, static_cast<std::uint64_t>(static_cast<double>(groups) * std::min(fitting, 4.0)));
}

void launch_sliced(QueueState& queue, KernelState& kernel, const Grid& grid,
                   std::span<const Argument> arguments, const Slicing& slicing, Event* event) {
    const std::string& name = kernel.signature().kernel;
    ProgramState* const twin_program = kernel.program().sliced_twin();
    if (twin_program == nullptr) {
        throw Error{ErrorKind::usage,
                    fmt::format("cannot slice kernel '{}': {}", name, kernel.program().slicing_obstacle()),
                    kernel.program().origin() == Origin::adopted ? "build it with cleat::Program"
                                                                 : "launch it with run()"};
    }
    const Grid grouped = with_some_group(kernel, grid);
    std::optional<std::array<std::size_t, 3>> offset = encode_grid(grouped);
    if (!offset) {
        throw Error{
            ErrorKind::usage,
            fmt::format("cannot slice kernel '{}': it has {} work-groups", name,
                        describe_shape(group_counts(grouped), grid.dimensions())),
            "use larger groups: under 2^30 in all, and in three dimensions under 16,384 along y and z"};
    }
    const Grid::Shape& group = grouped.group();
    const std::uint64_t total = volume(group_counts(grouped));
    if (total == 0) {
        return enqueue_launch(queue, kernel, grouped, arguments, nullptr, event);
    }

    const std::shared_ptr<KernelState> twin = twin_program->kernel(name);
    // Fewer groups than compute units end no sooner. A cheap start says little about the rest, hence the cap.
    const std::uint64_t least = kernel.program().device().info().compute_units;
    const std::uint64_t most = std::max(least, total / 16);
    queue.finish();
    Event first;
    Event last;
    for (std::uint64_t done = 0, size = least; done < total;) {
        size = std::min(size, total - done);
        (*offset)[0] = done;
        const Grid piece =
            Grid{size * group[0], group[1], group[2]}.in_groups_of(group[0], group[1], group[2]);
        const auto start = std::chrono::steady_clock::now();
        enqueue_launch(queue, *twin, piece, arguments, &*offset, &last);
        last.wait();
        first = done == 0 ? last : first;
        done += size;
        size = std::clamp(next_piece_size(size, std::chrono::steady_clock::now() - start, slicing.budget),
                          least, most);
        if (slicing.progress && !slicing.progress(done * volume(group), total * volume(group))) {
            throw Cancelled{};
        }
    }
    if (event != nullptr) {
        *event = Access::spanning(first, last);
    }
}

} // namespace cleat::detail
