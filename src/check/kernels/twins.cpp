#include "check/kernels/twins.hpp"

#include "base/environment.hpp"
#include "base/output_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace cleat::check::kernels {
namespace {

Target target_of(const Command& command) {
    return {static_cast<cl_context>(command.queue->context->handle), command.queue->device.handle};
}

std::uint64_t local_size_of(const twin::Object& object, const Kernel& kernel) {
    return object.parameter < 0 ? object.size
                                : kernel.arguments.at(static_cast<std::size_t>(object.parameter)).size;
}

bool fits_in_local(const twin::Twin& twin, twin::Selection selection, const Command& command) {
    constexpr std::uint64_t padding = 128; // what a driver may put between two arrays
    std::uint64_t bytes = group_bytes(twin, selection, *command.launch->kernel) + padding;
    for (const twin::Object& object : twin.objects) {
        bytes +=
            object.space == twin::Space::local ? local_size_of(object, *command.launch->kernel) + padding : 0;
    }
    return bytes <= command.queue->device.local_memory;
}

/// What a build for this launch may assume, and what it must allow.
std::string launch_options(const twin::Twin& twin, const Command& command, bool group_in_local) {
    const std::optional<Size3>& local = command.launch->local;
    const Device& device = command.queue->device;
    const bool has_local = std::ranges::any_of(
        twin.objects, [](const twin::Object& object) { return object.space == twin::Space::local; });
    const auto mask = [&](std::size_t dimension) {
        return local && has_local && (device.type & CL_DEVICE_TYPE_GPU) != 0
                   ? std::bit_ceil((*local)[dimension]) - 1
                   : UINT32_MAX;
    };
    std::string options = fmt::format(
        " -w -DTWIN_GROUP_IN_LOCAL={:d} -DTWIN_LANE_MASK_X={}U -DTWIN_LANE_MASK_Y={}U -DTWIN_LANE_MASK_Z={}U",
        group_in_local, mask(0), mask(1), mask(2));
    // The checks take registers, which must not cost the launch its work-group size.
    constexpr std::size_t registers_of_a_group = 65536;
    const std::size_t lanes = local ? std::bit_ceil((*local)[0] * (*local)[1] * (*local)[2]) : 0;
    if (lanes > 256 &&
        query_text(driver().clGetDeviceInfo, device.handle, cl_device_info{CL_DEVICE_EXTENSIONS})
                .find("cl_nv_compiler_options") != std::string::npos) {
        options += fmt::format(" -cl-nv-maxrregcount={}", registers_of_a_group / lanes);
    }
    return options;
}

/// For those who want to see what runs.
void keep_copy(const twin::Twin& twin, const std::string& kernel, const std::string& options) {
    if (const auto folder = base::environment("CLEAT_TWIN_FOLDER")) {
        base::write_whole_file(std::filesystem::path{*folder} / (kernel + ".cl"),
                               fmt::format("//{}\n{}", options, twin.source));
    }
}

} // namespace

std::uint64_t group_bytes(const twin::Twin& twin, twin::Selection selection, const Kernel& kernel) {
    std::uint64_t bytes = twin.group_bytes;
    for (const twin::Object& object : twin.objects) {
        if (object.space == twin::Space::local && object.parameter >= 0) {
            bytes += twin::local_shadow_bytes(local_size_of(object, kernel),
                                              twin::local_traits(object, selection));
        }
    }
    return bytes;
}

Twins::Entry& Twins::rewritten(Sources& sources, const Rewriter& rewriter, const Command& command,
                               twin::Selection selection) {
    const std::string& name = command.launch->kernel->name;
    Entry& entry = entries_[{command.queue->device.handle, name, selection.uninitialized, selection.races,
                             selection.barriers}];
    if (entry.twin) {
        return entry;
    }
    try {
        twin::Request request = sources.request(source, target_of(command));
        request.kernel = name;
        request.selection = selection;
        entry.options = fmt::format("{}", fmt::join(request.expansions.front().options, " "));
        entry.twin = std::make_shared<twin::Twin>(rewriter.make_twin(request));
    } catch (const CannotCheck& error) {
        entry.twin = std::make_shared<twin::Twin>(twin::Twin{.error = error.what()});
    }
    return entry;
}

BuiltTwin Twins::get(Sources& sources, const Rewriter& rewriter, const Command& command,
                     twin::Selection selection, bool may_use_local) {
    Entry& entry = rewritten(sources, rewriter, command, selection);
    const twin::Twin& twin = *entry.twin;
    const bool group_in_local =
        may_use_local && twin.group_bytes != 0 && fits_in_local(twin, selection, command);
    const std::string options = launch_options(twin, command, group_in_local);
    Shared<cl_kernel>& kernel = entry.kernels[options];
    std::string& failure = entry.failures.try_emplace(options, twin.error).first->second;
    try {
        if (!kernel && failure.empty()) {
            keep_copy(twin, command.launch->kernel->name, entry.options + options);
            kernel = build_kernel(target_of(command), twin.source, entry.options + options,
                                  command.launch->kernel->name);
        }
    } catch (const CannotCheck& error) {
        failure = error.what();
    }
    if (kernel) {
        return {entry.twin, kernel, selection, group_in_local};
    }

    bool& is_settled = macros_are_settled_[command.queue->device.handle];
    if (!std::exchange(is_settled, true) && sources.reconsider(source, target_of(command))) {
        is_settled = false;
        entries_.clear();
        return get(sources, rewriter, command, selection, may_use_local);
    }
    throw CannotCheck{failure};
}

} // namespace cleat::check::kernels
