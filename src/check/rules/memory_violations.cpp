#include "base/units.hpp"
#include "check/rules/rules.hpp"
#include "image_request.hpp"
#include "violations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace cleat::check {
namespace {

Verdict flags_violation(const Call& call) {
    const auto flags = call.get<cl_mem_flags>("flags");
    const bool takes_pointer = (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
    if (std::popcount(flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) > 1) {
        return Violation{
            "the flags hold more than one of CL_MEM_READ_WRITE, CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY",
            "use CL_MEM_READ_WRITE alone for memory that kernels both read and write"};
    }
    if ((flags & CL_MEM_USE_HOST_PTR) != 0 && (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) != 0) {
        return Violation{"CL_MEM_USE_HOST_PTR excludes CL_MEM_COPY_HOST_PTR and CL_MEM_ALLOC_HOST_PTR",
                         "choose one of them"};
    }
    if (call.has("host_ptr") && takes_pointer != (call.get<void*>("host_ptr") != nullptr)) {
        return takes_pointer
                   ? Violation{"the flags ask for host memory, and host_ptr is NULL",
                               "pass the memory, or drop CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR"}
                   : Violation{"host_ptr is given, and the flags do not say what to do with it",
                               "add CL_MEM_COPY_HOST_PTR to start from its contents"};
    }
    return std::nullopt;
}

Verdict allocation_violation(const Call& call, const Context& context) {
    const auto size = call.get<std::size_t>("size");
    if (size == 0) {
        return Violation{"the size is 0",
                         "skip the work where there is no data, or allocate at least one byte"};
    }
    const auto roomiest = std::ranges::max_element(context.devices, {}, &Device::max_allocation);
    if (roomiest != context.devices.end() && size > roomiest->max_allocation) {
        return Violation{
            fmt::format("{} bytes are asked for, and one allocation on '{}' may hold at most {} ({})",
                        base::with_commas(size), roomiest->name, base::with_commas(roomiest->max_allocation),
                        base::format_bytes(roomiest->max_allocation)),
            size > INT64_MAX ? "the size looks like a negative number"
                             : "work in pieces of at most CL_DEVICE_MAX_MEM_ALLOC_SIZE"};
    }
    return flags_violation(call);
}

Verdict image_violation(const Call& call, const Context& context) {
    const std::optional<ImageRequest> image = image_request(call);
    const auto is_too_small = [&](const Device& device) {
        return !std::ranges::equal(image->pixels, image->limits_on(device), std::less_equal{});
    };
    // A device without images refuses them all, which is how programs find that out.
    if (image && !context.devices.empty() && context.devices.front().max_image_2d[0] != 0 &&
        std::ranges::all_of(context.devices, is_too_small)) {
        const Device& device = context.devices.front();
        return Violation{fmt::format("the image has {} pixels, and '{}' allows at most {}",
                                     format_size(image->pixels, image->dimensions), device.name,
                                     format_size(image->limits_on(device), image->dimensions)),
                         "split the image into tiles, or use a buffer"};
    }
    return flags_violation(call);
}

Verdict sub_buffer_violation(const Call& call) {
    const auto parent = call.object<Memory>("buffer");
    const auto* region = call.get<const cl_buffer_region*>("buffer_create_info");
    if (!parent || !parent->context || region == nullptr) {
        return std::nullopt;
    }
    if (parent->parent) {
        return Violation{"the buffer is a sub-buffer itself",
                         "create it from the whole buffer, with the origins added", true, parent.get()};
    }
    if (region->size == 0 || Extent{region->origin, region->size}.hull().end > parent->size) {
        return Violation{fmt::format("{} bytes at origin {} are not a part of the buffer's {}",
                                     base::with_commas(region->size), base::with_commas(region->origin),
                                     base::with_commas(parent->size)),
                         "origin and size are in bytes", true, parent.get()};
    }
    const auto& devices = parent->context->devices;
    const auto is_misaligned = [&](const Device& device) {
        return region->origin % std::max<std::size_t>(device.sub_buffer_alignment, 1) != 0;
    };
    if (!devices.empty() && std::ranges::all_of(devices, is_misaligned)) {
        return Violation{
            fmt::format("origin {} is not a multiple of {} bytes, which '{}' needs", region->origin,
                        devices.front().sub_buffer_alignment, devices.front().name),
            "round it to CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is in bits, or pass the offset to the kernel"};
    }
    return flags_violation(call);
}

Verdict pixels_violation(const Call& call, const Memory& image, ParameterName origin_name) {
    const auto* origin =
        call.get<const std::size_t*>(call.has("origin") ? ParameterName{"origin"} : origin_name);
    const auto* region = call.get<const std::size_t*>("region");
    if (origin == nullptr || region == nullptr) {
        return Violation{"the origin or the region is NULL", "both are arrays of three numbers"};
    }
    const Size3& pixels = image.image->pixels;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (region[axis] == 0 || Extent{origin[axis], region[axis]}.hull().end > pixels[axis]) {
            return Violation{
                fmt::format("region {} at origin ({}) is not a part of the image's {} pixels",
                            fmt::join(region, region + 3, "x"), fmt::join(origin, origin + 3, ", "),
                            format_size(pixels, 3)),
                "both count pixels, and along an axis that the image lacks the region is 1 and the origin 0",
                !image.is_shared, &image}; // the origin can hold a mipmap level
        }
    }
    return std::nullopt;
}

Verdict region_violation(const Call& call, const std::optional<Region>& region, ParameterName origin_name) {
    if (!region || !region->memory) {
        return std::nullopt;
    }
    const Memory& memory = *region->memory;
    if (memory.image && call.has("region")) {
        return pixels_violation(call, memory, origin_name);
    }
    const Range bytes = region->extent.hull();
    if (bytes.size() == 0) {
        return Violation{"the size is 0",
                         "skip the command where there is no data; each axis of a region is at least 1",
                         false};
    }
    if (!memory.extent().hull().contains(bytes)) {
        return Violation{fmt::format("it covers {}, and the {} has {}", describe_bytes(bytes, memory.origin),
                                     memory.noun(), base::counted(memory.size, "byte")),
                         "offsets and sizes are in bytes: compare them with the size at creation", true,
                         &memory};
    }
    return std::nullopt;
}

Verdict host_access_violation(const Command& command) {
    using Kind = Command::Kind;
    const auto forbids = [](const std::optional<Region>& region, cl_mem_flags flag) {
        return region && region->memory && (region->memory->flags & (flag | CL_MEM_HOST_NO_ACCESS)) != 0;
    };
    const bool reads = (command.kind == Kind::read || (command.kind == Kind::map && !command.target)) &&
                       forbids(command.source, CL_MEM_HOST_WRITE_ONLY);
    const bool writes = (command.kind == Kind::write || command.kind == Kind::map) &&
                        forbids(command.target, CL_MEM_HOST_READ_ONLY);
    if (!reads && !writes) {
        return std::nullopt;
    }
    const Memory& memory = *(reads ? command.source : command.target)->memory;
    const char* one_way = reads ? "CL_MEM_HOST_WRITE_ONLY" : "CL_MEM_HOST_READ_ONLY";
    return Violation{
        fmt::format("the host {} memory that was created with {}", reads ? "reads" : "writes",
                    (memory.flags & CL_MEM_HOST_NO_ACCESS) != 0 ? "CL_MEM_HOST_NO_ACCESS" : one_way),
        "drop that flag at the creation", true, &memory};
}

Verdict fill_violation(const Call& call) {
    const auto pattern = call.get<std::size_t>("pattern_size");
    if (!std::has_single_bit(pattern) || pattern > 128) {
        return Violation{fmt::format("pattern_size is {}", pattern), "it must be a power of two up to 128"};
    }
    const auto offset = call.get<std::size_t>("offset");
    const auto size = call.get<std::size_t>("size");
    if (offset % pattern != 0 || size % pattern != 0) {
        return Violation{fmt::format("offset {} and size {} are not both multiples of pattern_size {}",
                                     offset, size, pattern),
                         "all three are in bytes"};
    }
    return std::nullopt;
}

Verdict command_violation(const Call& call, const Command& command) {
    if (Verdict verdict = region_violation(call, command.source, "src_origin")) {
        return verdict;
    }
    if (Verdict verdict = region_violation(call, command.target, "dst_origin")) {
        return verdict;
    }
    if (command.kind == Command::Kind::copy && command.source && command.target && command.source->memory &&
        command.target->memory && &command.source->memory->root() == &command.target->memory->root() &&
        command.source->extent.overlaps(command.target->extent)) {
        return Violation{fmt::format("the source, {}, overlaps the destination, {}",
                                     describe_bytes(command.source->extent.hull()),
                                     describe_bytes(command.target->extent.hull())),
                         "copy through a second buffer", true, command.source->memory.get()};
    }
    return command.kind == Command::Kind::fill && call.has("pattern_size") ? fill_violation(call)
                                                                           : host_access_violation(command);
}

Verdict unmap_violation(const Call& call) {
    const auto memory = call.object<Memory>("memobj");
    if (memory &&
        memory->root().find_mapping(call.get<void*>("mapped_ptr")) == memory->root().mappings.end()) {
        return Violation{"mapped_ptr is not a current mapping of this object",
                         "pass the pointer that the map returned, and unmap it once", false, memory.get()};
    }
    return std::nullopt;
}

} // namespace

Verdict memory_violation(const Call& call) {
    if (call.command != nullptr) {
        return call.command->kind == Command::Kind::unmap ? unmap_violation(call)
                                                          : command_violation(call, *call.command);
    }
    const auto context = call.object<Context>("context");
    switch (call.api()) {
    case Api::clCreateBuffer:
    case Api::clCreateBufferWithProperties:
    case Api::clSVMAlloc:
        return context ? allocation_violation(call, *context) : std::nullopt;
    case Api::clCreateImage:
    case Api::clCreateImageWithProperties:
    case Api::clCreateImage2D:
    case Api::clCreateImage3D:
        return context ? image_violation(call, *context) : std::nullopt;
    case Api::clCreateSubBuffer:
        return sub_buffer_violation(call);
    default:
        return std::nullopt;
    }
}

} // namespace cleat::check
