#include "check/model/command.hpp"

#include <fmt/format.h>

namespace cleat::check {

namespace {

/// A launch with about one work-item for each element probably reaches them all. Any other may be working on
/// a part of the buffer.
Access::Reach reach_of(const Launch& launch, std::uint64_t bytes, std::size_t element_size) {
    const std::uint64_t elements = element_size != 0 ? bytes / element_size : 0;
    const bool one_item_each = launch.work_items() >= elements && launch.work_items() < 2 * elements;
    return one_item_each && launch.offset == Size3{} ? Access::Reach::probably_all : Access::Reach::somewhere;
}

void add_launch_touches(const Launch& launch, Access access, std::vector<Touch>& touches) {
    const Kernel& kernel = *launch.kernel;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        const Argument& argument = kernel.arguments[index];
        const Parameter& parameter = kernel.parameters[index];
        Memory* memory = argument.memory();
        if (memory == nullptr || memory->is_pipe || parameter.use == Use::none) {
            continue;
        }
        access.extent = memory->extent();
        if (argument.is_svm_pointer) {
            access.extent.offset = argument.address() - memory->host_address;
            access.extent.width -= access.extent.offset;
        }
        access.reach = reach_of(launch, access.extent.width,
                                memory->image ? memory->image->pixel_size : parameter.element_size);
        access.writes = parameter.use == Use::unknown
                            ? (memory->flags & CL_MEM_WRITE_ONLY) != 0
                            : parameter.use != Use::reads && (memory->flags & CL_MEM_READ_ONLY) == 0;
        access.surely_writes = access.writes && parameter.use == Use::writes;
        access.is_unsure =
            parameter.use == Use::unknown && (memory->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) == 0;
        access.kernel = kernel.lasting_name;
        access.actor = parameter.label;
        touches.push_back({memory, access});
    }
}

} // namespace

std::vector<Touch> touches_of(const Command& command) {
    std::vector<Touch> touches;
    Access access{.actor = command.function, .at = command.enqueued_at, .stamp = command.stamp};
    if (command.launch) {
        touches.reserve(command.launch->kernel->arguments.size());
        add_launch_touches(*command.launch, access, touches);
    }
    if (command.source && (command.kind != Command::Kind::map || !command.target)) {
        access.extent = command.source->extent;
        access.ends_reading = command.kind == Command::Kind::unmap;
        touches.push_back({command.source->memory.get(), access});
    }
    if (command.target) {
        access.extent = command.target->extent;
        access.writes = true;
        access.surely_writes = true;
        touches.push_back({command.target->memory.get(), access});
    }
    return touches;
}

std::string format_size(const Size3& size, cl_uint dimensions) {
    return fmt::format("{}", fmt::join(size.begin(), size.begin() + dimensions, "x"));
}

std::string Launch::describe() const {
    std::string text = "global " + format_size(global, dimensions);
    if (local) {
        text += ", local " + format_size(*local, dimensions);
    }
    if (offset != Size3{}) {
        text += ", offset " + format_size(offset, dimensions);
    }
    return text;
}

bool Launch::may_write(std::size_t index) const {
    const Memory* memory = kernel->arguments[index].memory();
    const Use use = kernel->parameters[index].use;
    return memory != nullptr && use != Use::none && use != Use::reads;
}

} // namespace cleat::check
