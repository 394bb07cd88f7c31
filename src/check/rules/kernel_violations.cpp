#include "base/units.hpp"
#include "violations.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::check {
namespace {

Verdict creation_violation(const Call& call) {
    const auto program = call.object<Program>("program");
    const auto* name = call.get<const char*>("kernel_name");
    if (!program) {
        return std::nullopt;
    }
    if (!program->is_executable && program->origin != Program::Origin::built_in) {
        return Violation{program->built_at != nullptr ? "the program has no successful build"
                                                      : "the program was never built",
                         "it needs a clBuildProgram that succeeds: check that call's status", false,
                         program.get()};
    }
    if (name == nullptr ||
        (';' + program->kernel_names + ';').find(fmt::format(";{};", name)) != std::string::npos) {
        return std::nullopt;
    }
    std::string names;
    for (const char character : program->kernel_names) {
        names += character == ';' ? std::string{"', '"} : std::string{character};
    }
    return Violation{fmt::format("the program has no kernel '{}'; it has {}", name,
                                 names.empty() ? "none" : "'" + names + "'"),
                     "names are case-sensitive, and only a function marked __kernel counts", false,
                     program.get()};
}

Verdict group_violation(const Launch& launch, const Device& device, const Kernel::Limits& limits) {
    const Size3& local = *launch.local;
    const auto text = [&](const Size3& size) { return format_size(size, launch.dimensions); };
    const std::size_t items = local[0] * local[1] * local[2];
    if (items == 0) {
        return Violation{"local size " + text(local) + " holds a zero", "pass NULL to let the driver choose"};
    }
    if (limits.required_group != Size3{} && local != limits.required_group) {
        return Violation{fmt::format("local size {} is not the {} that the kernel requires", text(local),
                                     format_size(limits.required_group, 3)),
                         "use the size in its reqd_work_group_size attribute"};
    }
    if (items > device.max_group_size) {
        return Violation{fmt::format("local size {} has {} work-items, and '{}' allows {}", text(local),
                                     items, device.name, device.max_group_size),
                         "use a smaller local size, or NULL to let the driver choose"};
    }
    for (cl_uint axis = 0; axis < launch.dimensions; ++axis) {
        if (local[axis] > device.max_group_shape[axis]) {
            return Violation{fmt::format("local size {} does not fit into the {} that '{}' allows",
                                         text(local), text(device.max_group_shape), device.name),
                             "see CL_DEVICE_MAX_WORK_ITEM_SIZES"};
        }
        if (launch.global[axis] % local[axis] != 0) {
            return Violation{fmt::format("global size {} is not a multiple of local size {}",
                                         text(launch.global), text(local)),
                             fmt::format("round {} up to {}, and let the extra work-items return early",
                                         launch.global[axis],
                                         (launch.global[axis] / local[axis] + 1) * local[axis]),
                             !device.allows_uneven_groups};
        }
    }
    if (limits.max_group_size != 0 && items > limits.max_group_size) { // some drivers run more than they say
        return Violation{fmt::format("local size {} has {} work-items, and this kernel can have {}",
                                     text(local), items, limits.max_group_size),
                         "ask clGetKernelWorkGroupInfo for CL_KERNEL_WORK_GROUP_SIZE", false};
    }
    return std::nullopt;
}

Verdict arguments_violation(const Kernel& kernel, const Queue& queue, const Kernel::Limits& limits) {
    cl_ulong local_memory = limits.own_local_memory;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        const Argument& argument = kernel.arguments[index];
        if (!argument.is_set) {
            return Violation{kernel.describe_parameter(index) + " is not set",
                             "call clSetKernelArg for every parameter, and check its status", false};
        }
        if (argument.object && argument.object->context && queue.context &&
            argument.object->context != queue.context) {
            return Violation{
                "the argument for " + kernel.describe_parameter(index) + " belongs to another context",
                "objects work only within the context that created them", true, argument.object.get()};
        }
        local_memory +=
            kernel.parameters[index].address_space == CL_KERNEL_ARG_ADDRESS_LOCAL ? argument.size : 0;
    }
    if (local_memory > queue.device.local_memory) { // a driver may count its own few bytes into the kernel's
        return Violation{fmt::format("it needs {} bytes of local memory, and '{}' has {}",
                                     base::with_commas(local_memory), queue.device.name,
                                     base::with_commas(queue.device.local_memory)),
                         "local memory is per work-group: use smaller groups or tiles",
                         local_memory > queue.device.local_memory + 64};
    }
    return std::nullopt;
}

Verdict constants_violation(const Kernel& kernel, const Device& device) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        if (kernel.parameters[index].address_space != CL_KERNEL_ARG_ADDRESS_CONSTANT) {
            continue;
        }
        ++count;
        const Memory* memory = kernel.arguments[index].memory();
        if (memory != nullptr && memory->kind == ObjectKind::memory &&
            memory->size > device.max_constant_buffer) {
            return tolerated(fmt::format("{} is __constant and is given {} bytes, and '{}' allows {}",
                                         kernel.describe_parameter(index), base::with_commas(memory->size),
                                         device.name, base::with_commas(device.max_constant_buffer)),
                             "declare it const __global, which has no such limit", memory);
        }
    }
    if (count > device.max_constant_arguments) {
        return tolerated(fmt::format("it has {} __constant parameters, and '{}' allows {}", count,
                                     device.name, device.max_constant_arguments),
                         "declare some of them const __global, which has no such limit");
    }
    return std::nullopt;
}

Verdict launch_violation(const Launch& launch, const Queue& queue) {
    const Kernel& kernel = *launch.kernel;
    const auto known = std::ranges::find(kernel.limits, queue.device.handle, &Kernel::Limits::device);
    const Kernel::Limits limits = known != kernel.limits.end() ? *known : Kernel::Limits{};
    Verdict verdict = arguments_violation(kernel, queue, limits);
    if (!verdict && launch.work_items() == 0) {
        verdict = Violation{"the global size is 0", "skip the launch where there is no work",
                            queue.device.version < 210};
    } else if (!verdict && launch.local) {
        verdict = group_violation(launch, queue.device, limits);
    } else if (!verdict && limits.required_group != Size3{}) {
        verdict = Violation{"it requires local size " + format_size(limits.required_group, 3) +
                                ", and none is given",
                            "pass that as local_work_size", false};
    }
    if (!verdict && known == kernel.limits.end()) {
        verdict = Violation{"its program was not built for '" + queue.device.name + "'",
                            "list the queue's device in clBuildProgram", false};
    }
    if (!verdict) {
        verdict = constants_violation(kernel, queue.device);
    }
    if (verdict) {
        verdict->cause = fmt::format("kernel '{}': {}", kernel.name, verdict->cause);
    }
    return verdict;
}

} // namespace

Verdict kernel_violation(const Call& call, const Model& model) {
    switch (call.api()) {
    case Api::clCreateKernel:
    case Api::clCreateKernelsInProgram:
        return creation_violation(call);
    case Api::clSetKernelArg:
    case Api::clSetKernelArgSVMPointer:
        return argument_violation(call, model);
    case Api::clEnqueueNDRangeKernel:
        if (const auto dimensions = call.get<cl_uint>("work_dim"); dimensions < 1 || dimensions > 3) {
            return Violation{fmt::format("work_dim is {}", dimensions),
                             "it is the number of dimensions: 1, 2 or 3", false};
        }
        [[fallthrough]];
    case Api::clEnqueueTask:
        return call.command->launch && call.command->queue
                   ? launch_violation(*call.command->launch, *call.command->queue)
                   : std::nullopt;
    default:
        return std::nullopt;
    }
}

} // namespace cleat::check
