#include "core/launch.hpp"

#include "core/access.hpp"
#include "core/argument_binding.hpp"
#include "core/grid_check.hpp"
#include "core/loop_guard.hpp"
#include "core/slicing.hpp"

#include <fmt/format.h>

namespace cleat {
namespace detail {
namespace {

std::array<std::size_t, 3> as_sizes(const Grid::Shape& shape) {
    return {shape[0], shape[1], shape[2]};
}

[[noreturn]] void fail_launch(const QueueState& queue, const KernelState& kernel, const Grid& grid,
                              cl_int status) {
    std::string action = fmt::format("launch kernel '{}' over {} work-items", kernel.signature().kernel,
                                     describe_shape(grid.items(), grid.dimensions()));
    if (volume(grid.group()) > kernel.limits().max_group_size) {
        action += fmt::format(" in groups of {}, where the driver promises only {}", volume(grid.group()),
                              kernel.limits().max_group_size);
    }
    queue.account().fail(status, action);
}

void enqueue_as_is(QueueState& queue, KernelState& kernel, const Grid& grid,
                   std::span<const Argument> arguments, const std::array<std::size_t, 3>* offset,
                   Event* event) {
    if (kernel.program().device().info().kind == DeviceKind::cpu) {
        // There, an index from a buffer that was never filled would crash the process.
        queue.account().verify();
    }
    {
        const ArgumentBinding binding{kernel, arguments};
        if (volume(grid.items()) == 0) {
            return;
        }
        const std::array items = as_sizes(grid.items());
        const std::array group = as_sizes(grid.group());
        const auto turn =
            kernel.turns() != nullptr ? kernel.turns()->take(queue.handle()) : std::unique_lock<std::mutex>{};
        const cl_int status = queue.enqueue(binding.unused_buffers(), event, [&](cl_event* launched) {
            return driver().clEnqueueNDRangeKernel(queue.native(), kernel.native(), grid.dimensions(),
                                                   offset != nullptr ? offset->data() : nullptr, items.data(),
                                                   grid.has_group() ? group.data() : nullptr, 0, nullptr,
                                                   launched);
        });
        if (status != CL_SUCCESS) {
            fail_launch(queue, kernel, grid, status);
        }
    }
    for (const Argument& argument : arguments) {
        if (argument.sampler != nullptr) { // a driver need not hold it for the launch
            queue.note_transfer(Access::handle(*argument.sampler), 0);
        }
    }
    queue.note_command();
}

} // namespace

void enqueue_launch(QueueState& queue, KernelState& kernel, const Grid& grid,
                    std::span<const Argument> arguments, const std::array<std::size_t, 3>* offset,
                    Event* event) {
    KernelState* guard = kernel.loop_guard();
    if (guard == nullptr) {
        return enqueue_as_is(queue, kernel, grid, arguments, offset, event);
    }
    run_loop_guard(queue, kernel, arguments, [&](std::span<const Argument> extended) {
        enqueue_as_is(queue, *guard, grid, extended, offset, event);
    });
}

} // namespace detail

void Queue::launch(const Kernel& kernel, const Grid& grid, std::span<const detail::Argument> arguments,
                   const Slicing* slicing, Event* event) const {
    detail::require_not_forked();
    detail::KernelState& state = detail::Access::state(kernel);
    if (state.program().context() != context().native()) {
        throw Error{ErrorKind::usage, fmt::format("kernel '{}' was built for another context", kernel.name()),
                    "build its program with this queue, or make this queue from the other one's context()"};
    }
    const Grid checked = detail::checked_grid(state, grid);
    state.program().require_same_structs(state.signature(), arguments);
    const auto faults = event != nullptr ? state_->faults().collect() : nullptr;
    if (slicing != nullptr) {
        detail::launch_sliced(*state_, state, checked, arguments, *slicing, event);
    } else if (state_->slices_long_launches()) {
        detail::launch_sliced_unless_short(*state_, state, checked, arguments, event);
    } else {
        detail::enqueue_launch(*state_, state, checked, arguments, nullptr, event);
    }
    if (event != nullptr) {
        detail::Access::faults(*event) = faults;
    }
}

} // namespace cleat
