#include "core/type_probe.hpp"

#include "base/source_lines.hpp"
#include "core/access.hpp"
#include "core/program_state.hpp"
#include "type_probe.cl.hpp"

#include <fmt/format.h>

#include <map>

namespace cleat::detail {
namespace {

/// An answer about a number is its ElementType times this, plus its width.
constexpr std::uint32_t scalar_step = 32;

bool needs_probe(const Parameter& parameter) {
    const bool has_no_name =
        parameter.type_name == "void" || parameter.type_name.find('(') != std::string::npos;
    return !parameter.type && !has_no_name && parameter.space != Space::unknown &&
           !is_object(parameter.space);
}

} // namespace

std::string probe_source(const Probe& probe) {
    std::string source = fmt::format("\n{}\n{}{}__kernel void cleat_probe(__global uint* cleat_out) {{\n",
                                     kernels::type_probe, probe.declarations, base::line_directive("probe"));
    for (const std::string& question : probe.questions) {
        source += fmt::format("*cleat_out++ = {};\n", question);
    }
    return source + "}\n";
}

std::vector<std::uint32_t> ask_device(const ProbeTarget& program, const Probe& probe) {
    constexpr std::string_view action = "ask the device about a kernel's types";
    const Device& device = program.account->device();
    const Owned<cl_program> built =
        build_from_source(program.context, device, program.source + probe_source(probe), program.flags);
    std::vector<std::uint32_t> answers(probe.questions.size());
    const std::size_t size = answers.size() * sizeof(std::uint32_t);
    const std::size_t one = 1;
    const auto queue = create(action, driver().clCreateCommandQueue, program.context, device.native(),
                              cl_command_queue_properties{});
    const auto kernel = create(action, driver().clCreateKernel, built.get(), "cleat_probe");
    const auto buffer = create(action, driver().clCreateBuffer, program.context,
                               cl_mem_flags{CL_MEM_WRITE_ONLY}, size, nullptr);
    cl_mem out = buffer.get();
    check(driver().clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &out), action);
    // PoCL before 6 aborts if one kernel runs in two queues at once.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock{one_at_a_time};
    cl_event launch = nullptr;
    program.account->check(driver().clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one,
                                                           0, nullptr, &launch),
                           action);
    Access::event(Owned<cl_event>{launch}, program.account).wait();
    check(
        driver().clEnqueueReadBuffer(queue.get(), out, CL_TRUE, 0, size, answers.data(), 0, nullptr, nullptr),
        action);
    return answers;
}

std::string number_question(std::string_view type, const DeviceInfo& device) {
    std::string question = fmt::format("!CLEAT_PROBE_SAME(int, int) ? {}u : ", unknown_number);
    for (std::size_t scalar = 0; scalar < element_traits.size(); ++scalar) {
        const std::string_view name = element_traits[scalar].opencl_name;
        if (name != "half" && (name != "double" || device.has_doubles)) {
            question +=
                fmt::format("CLEAT_PROBE_WIDTH({0}, {1}) ? {2}u + CLEAT_PROBE_WIDTH({0}, {1}) : ", type, name,
                            scalar * scalar_step);
        }
    }
    return question + "0u";
}

DataType type_from_answer(std::uint32_t number, std::size_t size) {
    if (number == 0 || number / scalar_step >= element_traits.size()) {
        return {.size = size};
    }
    return {static_cast<ElementType>(number / scalar_step), number % scalar_step, size};
}

void resolve_named_types(std::vector<Signature>& signatures, const ProbeTarget& program) {
    std::map<std::string, std::vector<Parameter*>> waiting;
    for (Signature& signature : signatures) {
        for (Parameter& parameter : signature.parameters) {
            if (needs_probe(parameter)) {
                waiting[parameter.type_name].push_back(&parameter);
            }
        }
    }
    if (waiting.empty()) {
        return;
    }
    Probe probe;
    for (const auto& [name, parameters] : waiting) {
        probe.questions.push_back(fmt::format("CLEAT_PROBE_SAME({}, sampler_t)", name));
        probe.questions.push_back(fmt::format("sizeof({})", name));
        probe.questions.push_back(number_question(name, program.account->device().info()));
    }

    std::vector<std::uint32_t> answers;
    try {
        answers = ask_device(program, probe);
    } catch (const Error& error) {
        if (error.status() != CL_BUILD_PROGRAM_FAILURE) {
            throw;
        }
        // A pointer to a struct that is never defined is legal, and has no size.
        warn(fmt::format("arguments of type {} and other named types in its program cannot be checked",
                         waiting.begin()->first));
        return;
    }
    auto answer = answers.begin();
    for (const auto& [name, parameters] : waiting) {
        const bool is_sampler = *answer++ != 0;
        const std::size_t size = *answer++;
        const DataType type = type_from_answer(*answer++, size);
        for (Parameter* parameter : parameters) {
            if (is_sampler && !type.scalar) { // a compiler's sampler_t may be an integer
                parameter->space = Space::sampler;
            } else {
                parameter->type = type;
            }
        }
    }
}

} // namespace cleat::detail
