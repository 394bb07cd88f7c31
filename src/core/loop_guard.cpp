#include "core/loop_guard.hpp"

#include "core/argument_binding.hpp"
#include "core/platforms.hpp"
#include "core/source_traits.hpp"
#include "loop_guard.cl.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::detail {
namespace {

/// Whether another kernel can be declared with the same parameters.
bool can_guard(const Signature& signature) {
    return std::ranges::none_of(signature.parameters, [](const Parameter& parameter) {
        return parameter.space == Space::unknown || parameter.space == Space::other_object ||
               parameter.type_name.find('(') != std::string::npos;
    });
}

/// Parameters get new names, since a macro may have taken the old ones.
std::string guard_source(const Signature& signature) {
    std::string declared;
    std::vector<std::string> passed;
    for (Parameter parameter : signature.parameters) {
        parameter.name = fmt::format("cleat_{}", passed.size());
        declared += describe(parameter) + ", ";
        passed.push_back(parameter.name);
    }
    return fmt::format("__kernel void cleat_guard_{0}({1}__global uint* cleat_verdict) {{\n"
                       "    {0}({2});\n    cleat_try_a_loop(cleat_verdict);\n}}\n",
                       signature.kernel, declared, fmt::join(passed, ", "));
}

} // namespace

bool may_lose_loops(const DeviceInfo& device, std::string_view source, std::string_view flags) {
    // One of these in a comment or a name only costs time.
    constexpr std::array signs_of_a_loop{"for", "while", "goto"};
    const auto mentions = [&](const char* word) { return source.find(word) != std::string_view::npos; };
    return limits_loop_turns(device) &&
           (std::ranges::any_of(signs_of_a_loop, mentions) || depends_on_outside(source, flags));
}

std::string loop_guard_source(std::span<const Signature> signatures) {
    std::string source = fmt::format("\n{}\n", kernels::loop_guard);
    for (const Signature& signature : signatures) {
        source += can_guard(signature) ? guard_source(signature) : "";
    }
    return source;
}

std::unique_ptr<KernelState> build_loop_guard(const KernelState& kernel) {
    ProgramState& program = kernel.program();
    Signature signature = kernel.signature();
    if (!can_guard(signature)) {
        warn(fmt::format("'{}' ends a work-item's loops after 65,535 turns in all, and cleat cannot tell "
                         "whether that happens in kernel '{}'",
                         program.device().info().name, signature.kernel));
        return nullptr;
    }
    const std::string name = "cleat_guard_" + signature.kernel;
    signature.parameters.push_back({.name = "verdict", .type_name = "uint", .space = Space::global});
    return std::make_unique<KernelState>(
        program.shared_from_this(),
        create("create a kernel", driver().clCreateKernel, program.loop_guards(), name.c_str()),
        std::move(signature));
}

void run_loop_guard(QueueState& queue, KernelState& kernel, std::span<const Argument> arguments,
                    const std::function<void(std::span<const Argument>)>& launch) {
    (void)ArgumentBinding{kernel, arguments}; // so that a mistake is told in the terms of the real kernel

    constexpr std::string_view action = "check a kernel's loops";
    std::array<cl_uint, 2> verdict{2, 0};
    const Owned<cl_mem> buffer = create(action, driver().clCreateBuffer, kernel.program().context(),
                                        cl_mem_flags{CL_MEM_COPY_HOST_PTR}, sizeof verdict, verdict.data());
    cl_mem handle = buffer.get();
    std::vector<Argument> extended{arguments.begin(), arguments.end()};
    extended.push_back(argument_of(handle));
    launch(extended);
    check(driver().clEnqueueReadBuffer(queue.native(), handle, CL_TRUE, 0, sizeof verdict, verdict.data(), 0,
                                       nullptr, nullptr),
          action);
    if (verdict[1] != 0) {
        throw Error{ErrorKind::device,
                    fmt::format("'{}' cut short the loops of kernel '{}': it allows a work-item 65,535 turns "
                                "in all",
                                kernel.program().device().info().name, kernel.signature().kernel),
                    "spread the work over more work-items or launches, or use another driver, such as PoCL"};
    }
}

} // namespace cleat::detail
