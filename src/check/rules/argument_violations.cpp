#include "base/units.hpp"
#include "check/rules/rules.hpp"
#include "violations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace cleat::check {
namespace {

/// What arg_value points to, where that has the size of a handle.
const void* given_handle(const Call& call) {
    const void* handle = nullptr;
    if (const auto* value = call.get<const void*>("arg_value");
        value != nullptr && call.get<std::size_t>("arg_size") == sizeof handle) {
        std::memcpy(static_cast<void*>(&handle), value, sizeof handle);
    }
    return handle;
}

/// For a parameter that takes an object of another kind.
Verdict stray_handle(const Call& call, const Model& model, ObjectKind kind, std::string_view wanted) {
    const std::shared_ptr<Object>& object = model.find(kind, given_handle(call));
    if (!object || !object->is_alive()) {
        return std::nullopt;
    }
    return Violation{fmt::format("takes {}, and is given {}", wanted, with_article(*object)),
                     "compare the order of the arguments with the kernel's parameters", true, object.get()};
}

/// How the name of a parameter's type ends for this type of image, without "_depth" and "_msaa".
std::string_view image_type_name(cl_mem_object_type type) {
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
        return "image1d_t";
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return "image1d_array_t";
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return "image1d_buffer_t";
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return "image2d_array_t";
    case CL_MEM_OBJECT_IMAGE3D:
        return "image3d_t";
    default:
        return "image2d_t";
    }
}

Verdict image_flags_violation(const Parameter& parameter, const Memory& image) {
    const bool forbids_writes = (image.flags & CL_MEM_READ_ONLY) != 0;
    const bool forbids_reads = (image.flags & CL_MEM_WRITE_ONLY) != 0;
    const bool takes_both = parameter.image_access == CL_KERNEL_ARG_ACCESS_READ_WRITE;
    const bool reads =
        takes_both ? parameter.is_surely_read : parameter.image_access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    const bool writes = takes_both ? parameter.use == Use::may_write || parameter.use == Use::writes
                                   : parameter.image_access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    if (!(reads && forbids_reads) && !(writes && forbids_writes)) {
        return std::nullopt;
    }
    return Violation{
        .cause = fmt::format("is for {}, and the image is {}", forbids_reads ? "reading" : "writing",
                             forbids_reads ? "CL_MEM_WRITE_ONLY" : "CL_MEM_READ_ONLY"),
        .help = "these flags say what kernels may do, not the host: create the image with "
                "CL_MEM_READ_WRITE",
        .object = &image,
        .severity = takes_both ? Severity::warning : Severity::error, // the launch may not come to it
        .rule = RuleId::access_mode};
}

Verdict memory_kind_violation(const Parameter& parameter, const Memory& memory) {
    const auto mismatch = [&](std::string_view given, std::string help) {
        return Violation{fmt::format("is of type {}, and is given {}", parameter.type, given),
                         std::move(help), true, &memory};
    };
    if (parameter.image_access == 0) {
        return memory.image && parameter.type.ends_with('*')
                   ? Verdict{mismatch("an image",
                                      "a pointer takes a buffer: declare the parameter as an image, "
                                      "or copy the pixels with clEnqueueCopyImageToBuffer")}
                   : std::nullopt;
    }
    if (memory.is_pipe && !parameter.type.starts_with("image")) {
        return std::nullopt;
    }
    if (!memory.image) {
        return mismatch(with_article(memory),
                        "create it with clCreateImage, or declare the parameter as a pointer");
    }
    const std::string_view name = image_type_name(memory.image->type);
    const bool is_built_in = parameter.type.starts_with("image") && parameter.type.ends_with("_t") &&
                             parameter.type.find_first_of("123") == std::string_view{"image"}.size();
    if (is_built_in && !parameter.type.ends_with(name) &&
        parameter.type.find("_depth") == std::string::npos &&
        parameter.type.find("_msaa") == std::string::npos) {
        return mismatch(fmt::format("an {}", name),
                        "the image_type at its creation must be that of the parameter");
    }
    return image_flags_violation(parameter, memory);
}

Verdict memory_argument_violation(const Call& call, const Parameter& parameter, const Model& model) {
    const auto size = call.get<std::size_t>("arg_size");
    if (size != sizeof(cl_mem) && call.get<void*>("arg_value") != nullptr) {
        return Violation{fmt::format("takes a memory object, and arg_size is {}", size),
                         "pass sizeof(cl_mem) and the address of the cl_mem, not the size of the data"};
    }
    if (given_handle(call) == nullptr) {
        return parameter.image_access == 0
                   ? std::nullopt
                   : Verdict{tolerated("takes an image, and is given NULL",
                                       "check the status of the call that should have created it")};
    }
    if (const auto memory = call.object<Memory>("arg_value")) {
        return memory_kind_violation(parameter, *memory);
    }
    if (Verdict verdict = stray_handle(call, model, ObjectKind::sampler, "a memory object")) {
        return verdict;
    }
    return Violation{"takes a memory object, and arg_value does not point to one",
                     "pass the address of the cl_mem",
                     !model.expects_foreign_objects() && parameter.type.ends_with('*')};
}

Verdict local_argument_violation(const Call& call, const Kernel& kernel) {
    constexpr const char* help = "pass the number of bytes to reserve, and NULL";
    if (call.get<void*>("arg_value") != nullptr) {
        return Violation{"is local memory, and arg_value is not NULL", help};
    }
    if (call.get<std::size_t>("arg_size") != 0) {
        return std::nullopt;
    }
    const auto forbids_it = [](const Device& device) { return device.version < 310; };
    return Violation{"is local memory, and arg_size is 0", help,
                     kernel.context && std::ranges::all_of(kernel.context->devices, forbids_it)};
}

/// No driver can tell a handle from a value of its size.
Verdict handle_for_value(const Call& call, const Parameter& parameter, const Model& model) {
    for (const ObjectKind kind : {ObjectKind::memory, ObjectKind::sampler}) {
        if (Verdict verdict = stray_handle(call, model, kind, "a value of type " + parameter.type)) {
            verdict->severity = Severity::warning;
            return verdict;
        }
    }
    return std::nullopt;
}

Verdict value_argument_violation(const Call& call, const Parameter& parameter, const Model& model) {
    const auto size = call.get<std::size_t>("arg_size");
    if (call.get<void*>("arg_value") == nullptr) {
        return Violation{"takes a value, and arg_value is NULL", "pass the address of the value"};
    }
    constexpr const char* layout_help = "compare the type on the host with the kernel's, where it is padded "
                                        "to a multiple of its widest member: "
                                        "build it from cl_ types, and pass its sizeof";
    if (parameter.value_size == 0) {
        return Violation{fmt::format("is of type {}, and arg_size is {}", parameter.type, size), layout_help,
                         false};
    }
    if (size == parameter.value_size) {
        return handle_for_value(call, parameter, model);
    }
    std::string cause = fmt::format("is of type {}, which takes {}, and arg_size is {}", parameter.type,
                                    base::counted(parameter.value_size, "byte"), size);
    // The size of any other type is our Clang's, and not the driver's.
    return parameter.element_size != 0
               ? Violation{std::move(cause), fmt::format("pass a cl_{}", parameter.type)}
               : tolerated(std::move(cause), layout_help);
}

Verdict violation_for(const Call& call, const Kernel& kernel, const Parameter& parameter,
                      const Model& model) {
    if (Verdict stray = parameter.is_sampler ? stray_handle(call, model, ObjectKind::memory, "a sampler")
                                             : std::nullopt) {
        return stray;
    }
    switch (parameter.address_space) {
    case CL_KERNEL_ARG_ADDRESS_PRIVATE:
        return value_argument_violation(call, parameter, model);
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return local_argument_violation(call, kernel);
    default:
        return memory_argument_violation(call, parameter, model);
    }
}

} // namespace

Verdict argument_violation(const Call& call, const Model& model) {
    const auto* kernel = static_cast<const Kernel*>(call.objects[0].get());
    const auto index = call.get<cl_uint>("arg_index");
    if (kernel == nullptr) {
        return std::nullopt;
    }
    if (index >= kernel->parameters.size()) {
        return Violation{fmt::format("arg_index is {}, and kernel '{}' has {}", index, kernel->name,
                                     base::counted(kernel->parameters.size(), "parameter")),
                         "they are numbered from 0"};
    }
    const Parameter& parameter = kernel->parameters[index];
    if (parameter.address_space == 0 || call.api() == Api::clSetKernelArgSVMPointer) {
        return std::nullopt;
    }
    Verdict verdict = violation_for(call, *kernel, parameter, model);
    if (verdict) {
        verdict->cause = fmt::format("{} of kernel '{}' {}", kernel->describe_parameter(index), kernel->name,
                                     verdict->cause);
    }
    return verdict;
}

} // namespace cleat::check
