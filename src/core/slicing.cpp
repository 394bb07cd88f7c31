#include "core/slicing.hpp"

#include "core/access.hpp"
#include "core/grid_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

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

/// Fewer groups than compute units end no sooner.
bool gains_from_slicing(const KernelState& kernel, const Grid& grid) {
    const Grid grouped = with_some_group(kernel, grid);
    return volume(group_counts(grouped)) > kernel.program().device().info().compute_units &&
           encode_grid(grouped) && kernel.program().sliced_twin() != nullptr;
}

/// The groups that a device works on at once, at most. A piece with fewer leaves some of it idle.
std::uint64_t groups_that_fill(const DeviceInfo& device, const Grid::Shape& group) {
    constexpr std::uint64_t items_on_a_gpus_unit = 2048;
    constexpr std::uint64_t groups_on_a_gpus_unit = 32;
    return device.compute_units *
           (device.kind == DeviceKind::cpu
                ? 1
                : std::clamp<std::uint64_t>(items_on_a_gpus_unit / volume(group), 1, groups_on_a_gpus_unit));
}

/// Runs a piece to its end, and returns its time.
std::chrono::nanoseconds run_piece(QueueState& queue, KernelState& twin, const Grid& piece,
                                   std::span<const Argument> arguments,
                                   const std::array<std::size_t, 3>& offset, Event& event) {
    auto start = std::chrono::steady_clock::now();
    enqueue_launch(queue, twin, piece, arguments, &offset, &event);
    while (!is_past_compiling(twin.program().device().info(), event) && !event.done()) {
        std::this_thread::sleep_for(std::chrono::microseconds{20});
        start = std::chrono::steady_clock::now();
    }
    event.wait();
    return std::chrono::steady_clock::now() - start;
}

} // namespace

std::uint64_t next_piece_size(std::uint64_t groups, std::chrono::nanoseconds elapsed,
                              std::chrono::nanoseconds budget) {
    // Aiming at a quarter of the budget leaves room for groups that cost more than the last ones.
    const double fitting =
        0.25 * static_cast<double>(budget.count()) / static_cast<double>(elapsed.count() + 1);
    return std::max<std::uint64_t>(
        1, static_cast<std::uint64_t>(static_cast<double>(groups) * std::min(fitting, 4.0)));
}

std::chrono::nanoseconds launch_sliced(QueueState& queue, KernelState& kernel, const Grid& grid,
                                       std::span<const Argument> arguments, const Slicing& slicing,
                                       Event* event) {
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
        enqueue_launch(queue, kernel, grouped, arguments, nullptr, event);
        return {};
    }

    const std::shared_ptr<KernelState> twin = twin_program->kernel(name);
    const DeviceInfo& device = kernel.program().device().info();
    const std::uint64_t least = device.compute_units;
    // A cheap start says little about the rest.
    const std::uint64_t most = std::max(groups_that_fill(device, group), total / 16);
    queue.finish();
    Event first;
    Event last;
    std::chrono::nanoseconds time{};
    for (std::uint64_t done = 0, size = least; done < total;) {
        size = std::min(size, total - done);
        (*offset)[0] = done;
        const Grid piece =
            Grid{size * group[0], group[1], group[2]}.in_groups_of(group[0], group[1], group[2]);
        const std::chrono::nanoseconds elapsed = run_piece(queue, *twin, piece, arguments, *offset, last);
        time += elapsed;
        first = done == 0 ? last : first;
        done += size;
        size = std::clamp(next_piece_size(size, elapsed, slicing.budget), least, most);
        if (slicing.progress && !slicing.progress(done * volume(group), total * volume(group))) {
            throw Cancelled{};
        }
    }
    if (event != nullptr) {
        *event = Access::spanning(first, last);
    }
    return time;
}

void launch_sliced_unless_short(QueueState& queue, KernelState& kernel, const Grid& grid,
                                std::span<const Argument> arguments, Event* event) {
    using Plan = LaunchHistory::Plan;
    const std::uint64_t most_groups = volume(grid.items()) / volume(grid.group());
    if (kernel.program().origin() != Origin::user ||
        most_groups <= kernel.program().device().info().compute_units) {
        return enqueue_launch(queue, kernel, grid, arguments, nullptr, event);
    }
    const LaunchSize size{grid, arguments};
    const std::shared_ptr<LaunchHistory>& history =
        kernel.history(Access::state(queue.context()).histories());
    const Plan plan = history->plan(size, LaunchHistory::Clock::now());
    if (plan == Plan::run_and_time) {
        LaunchTimer::Launch timed{.before = queue.unflushed_mark(), .size = size, .history = history};
        enqueue_launch(queue, kernel, grid, arguments, nullptr, &timed.event);
        if (event != nullptr) {
            *event = timed.event;
        }
        queue.timer().add(std::move(timed));
    } else if (plan == Plan::slice && gains_from_slicing(kernel, grid)) {
        history->record(size, launch_sliced(queue, kernel, grid, arguments, {}, event), plan);
    } else {
        enqueue_launch(queue, kernel, grid, arguments, nullptr, event);
    }
}

} // namespace cleat::detail
