#include "core/type_probe.hpp"

#include "core/access.hpp"
#include "core/program_state.hpp"
#include "type_probe.cl.hpp"

#include <fmt/format.h>

#include <map>

namespace cleat::detail {
namespace {

/// What the probe writes for one type: whether it is a sampler, its size, and its width as a vector of each
/// scalar.
struct ProbedType {
    cl_uint is_sampler;
    cl_uint size;
    std::array<cl_uint, element_traits.size()> widths;
};

using NamedTypes = std::map<std::string, ProbedType>;

bool needs_probe(const Parameter& parameter) {
    const bool has_no_name =
        parameter.type_name == "void" || parameter.type_name.find('(') != std::string::npos;
    return !parameter.type && !has_no_name && parameter.space != Space::unknown &&
           !is_object(parameter.space);
}

std::string probe_source(const NamedTypes& types, const DeviceInfo& device) {
    std::string source =
        fmt::format("\n{}\n__kernel void cleat_probe(__global uint* cleat_out) {{\n", kernels::type_probe);
    for (const auto& [name, unknown] : types) {
        source += fmt::format(
            "*cleat_out++ = CLEAT_PROBE_SAME({0}, sampler_t);\n*cleat_out++ = sizeof({0});\n", name);
        for (const ElementTraits& scalar : element_traits) {
            const bool exists =
                scalar.opencl_name != "half" && (scalar.opencl_name != "double" || device.has_doubles);
            source +=
                exists ? fmt::format("*cleat_out++ = CLEAT_PROBE_WIDTH({}, {});\n", name, scalar.opencl_name)
                       : "*cleat_out++ = 0;\n";
        }
    }
    return source + "}\n";
}

std::vector<ProbedType> run_probe(cl_context context, const std::shared_ptr<MemoryAccount>& account,
                                  cl_program program, std::size_t count) {
    constexpr std::string_view action = "ask the device about a kernel's types";
    std::vector<ProbedType> probed(count);
    const std::size_t size = count * sizeof(ProbedType);
    const std::size_t one = 1;
    const auto queue = create(action, driver().clCreateCommandQueue, context, account->device().native(),
                              cl_command_queue_properties{});
    const auto kernel = create(action, driver().clCreateKernel, program, "cleat_probe");
    const auto buffer =
        create(action, driver().clCreateBuffer, context, cl_mem_flags{CL_MEM_WRITE_ONLY}, size, nullptr);
    cl_mem out = buffer.get();
    check(driver().clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &out), action);
    cl_event launch = nullptr;
    account->check(driver().clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0,
                                                   nullptr, &launch),
                   action);
    Access::event(Owned<cl_event>{launch}, account).wait();
    check(
        driver().clEnqueueReadBuffer(queue.get(), out, CL_TRUE, 0, size, probed.data(), 0, nullptr, nullptr),
        action);
    return probed;
}

ValueType value_type_from(const ProbedType& probed) {
    for (std::size_t scalar = 0; scalar < probed.widths.size(); ++scalar) {
        if (probed.widths[scalar] != 0) {
            return {static_cast<ElementType>(scalar), probed.widths[scalar], probed.size};
        }
    }
    return {.size = probed.size};
}

} // namespace

void resolve_named_types(std::vector<Signature>& signatures, cl_context context,
                         const std::shared_ptr<MemoryAccount>& account, const std::string& source,
                         const std::string& flags) {
    const Device& device = account->device();
    NamedTypes types;
    std::vector<Parameter*> waiting;
    for (Signature& signature : signatures) {
        for (Parameter& parameter : signature.parameters) {
            if (needs_probe(parameter)) {
                types[parameter.type_name];
                waiting.push_back(&parameter);
            }
        }
    }
    if (types.empty()) {
        return;
    }

    Owned<cl_program> program;
    try {
        program = build_from_source(context, device, source + probe_source(types, device.info()), flags);
    } catch (const Error& error) {
        if (error.status() != CL_BUILD_PROGRAM_FAILURE) {
            throw;
        }
        // A pointer to a struct that is never defined is legal, and has no size.
        warn(fmt::format("arguments of type {} and other named types in its program cannot be checked",
                         types.begin()->first));
        return;
    }
    const std::vector<ProbedType> probed = run_probe(context, account, program.get(), types.size());
    auto next = probed.begin();
    for (auto& [name, type] : types) {
        type = *next++;
    }
    for (Parameter* parameter : waiting) {
        const ProbedType& probed_type = types.at(parameter->type_name);
        const ValueType type = value_type_from(probed_type);
        if (probed_type.is_sampler != 0 && !type.scalar) { // a compiler's sampler_t may be an integer
            parameter->space = Space::sampler;
        } else {
            parameter->type = type;
        }
    }
}

} // namespace cleat::detail
