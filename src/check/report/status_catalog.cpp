#include "check/report/status_catalog.hpp"

#include "base/opencl.hpp"
#include "base/status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace cleat::check {
namespace {

struct StatusEntry {
    int status;
    const char* causes;
    const char* rules = "api-error"; ///< null where the checker has nothing to add
};

constexpr const char* see_the_log = "The driver's log has the errors: ask clGetProgramBuildInfo for "
                                    "CL_PROGRAM_BUILD_LOG.";
constexpr const char* dead_handle =
    "The handle is NULL because the call that should have made it failed, or it has been released.";
constexpr const char* handle_rules = "api-error, use-after-release";

constexpr StatusEntry explained_statuses[]{
    {CL_PLATFORM_NOT_FOUND_KHR, "The loader found no OpenCL driver. `cleat doctor` says what is missing.",
     nullptr},
    {CL_DEVICE_NOT_FOUND,
     "This platform has no device of the type that was asked for, though another platform may.\n"
     "`cleat devices` lists them all.",
     nullptr},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE,
     "The device's memory is full. Drivers allocate at first use, so a launch or a transfer may fail for a\n"
     "buffer that was created long before.",
     "api-error, leak"},
    {CL_OUT_OF_RESOURCES,
     "The cause is often an earlier kernel, which left its buffers or ran into the display's watchdog.\n"
     "At a launch, the work-group may need more registers or local memory than the device has.",
     "out-of-bounds, misaligned-access, long-kernel, api-error"},
    {CL_OUT_OF_HOST_MEMORY,
     "The driver has no host memory left. The call that fails is rarely the cause: a loop creates objects "
     "or\n"
     "events and does not release them, or enqueues commands and never waits.",
     "leak, queue-backlog"},
    {CL_PROFILING_INFO_NOT_AVAILABLE,
     "The queue lacks CL_QUEUE_PROFILING_ENABLE, the command is not complete, or the event is a user event.",
     nullptr},
    {CL_MEM_COPY_OVERLAP, "The source and the target of a copy share bytes. Copy through a second buffer."},
    {CL_IMAGE_FORMAT_NOT_SUPPORTED, "The device has no images of this channel order and type. "
                                    "clGetSupportedImageFormats lists its formats."},
    {CL_BUILD_PROGRAM_FAILURE, see_the_log, "build-failure"},
    {CL_COMPILE_PROGRAM_FAILURE, see_the_log, "build-failure"},
    {CL_LINK_PROGRAM_FAILURE, see_the_log, "build-failure"},
    {CL_MISALIGNED_SUB_BUFFER_OFFSET,
     "A sub-buffer must start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is given in bits."},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
     "A command that this one waits for has failed. Ask each event for CL_EVENT_COMMAND_EXECUTION_STATUS."},
    {CL_INVALID_VALUE, "An argument is out of range. In a transfer, offset and size reach past the buffer, "
                       "or the pointer is NULL.\nSizes and offsets are in bytes."},
    {CL_INVALID_CONTEXT, "The context is NULL or released, or the call mixes objects of two contexts.",
     handle_rules},
    {CL_INVALID_COMMAND_QUEUE,
     "The queue is NULL or released. Some drivers also give this after a kernel has crashed.",
     "api-error, use-after-release, out-of-bounds"},
    {CL_INVALID_HOST_PTR, "A host pointer is given without CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR, or "
                          "one of these without it."},
    {CL_INVALID_MEM_OBJECT,
     "The buffer is NULL or released. clSetKernelArg takes the address of a cl_mem, not the cl_mem itself.",
     handle_rules},
    {CL_INVALID_BINARY,
     "The binary is for another device or driver, or is damaged. Build from source again."},
    {CL_INVALID_PROGRAM, dead_handle, handle_rules},
    {CL_INVALID_PROGRAM_EXECUTABLE, "The program has no successful build for this device.",
     "build-failure, api-error"},
    {CL_INVALID_KERNEL_NAME,
     "The program has no function of this name that is marked __kernel. Case counts."},
    {CL_INVALID_KERNEL, dead_handle, handle_rules},
    {CL_INVALID_ARG_INDEX, "The kernel has fewer parameters. They are numbered from 0."},
    {CL_INVALID_ARG_VALUE, "A __local parameter takes a size and NULL. A number takes its address."},
    {CL_INVALID_ARG_SIZE,
     "arg_size is not the size of the parameter: a size_t for an int, a double for a float, or the size of\n"
     "the data where sizeof(cl_mem) belongs."},
    {CL_INVALID_KERNEL_ARGS, "A parameter is not set, perhaps because its clSetKernelArg failed."},
    {CL_INVALID_WORK_DIMENSION, "work_dim is the number of dimensions: 1, 2 or 3."},
    {CL_INVALID_WORK_GROUP_SIZE,
     "The local size does not divide the global size, has more work-items than the device or the kernel\n"
     "allows, or is not the kernel's reqd_work_group_size. Round the global size up and let the extra\n"
     "work-items return early, or pass NULL for the local size."},
    {CL_INVALID_WORK_ITEM_SIZE, "The local size exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES in one dimension."},
    {CL_INVALID_EVENT_WAIT_LIST,
     "An entry is no event, or the list does not match its length. A command that failed returns no event,\n"
     "and an empty list is 0 and NULL.",
     handle_rules},
    {CL_INVALID_EVENT, dead_handle, handle_rules},
    {CL_INVALID_BUFFER_SIZE, "The size is 0, or over CL_DEVICE_MAX_MEM_ALLOC_SIZE, which can be a quarter of "
                             "the device's memory."},
    {CL_INVALID_GLOBAL_WORK_SIZE,
     "The global size is 0 or NULL, or is too large. Its entries are size_t, not int."},
};

std::map<std::string, int> statuses_by_name() {
    std::map<std::string, int> statuses;
    for (int status = CL_PLATFORM_NOT_FOUND_KHR; status < CL_SUCCESS; ++status) {
        if (const std::optional<std::string_view> name = base::status_name(status)) {
            statuses.emplace(*name, status);
        }
    }
    return statuses;
}

} // namespace

std::vector<std::string> status_names() {
    std::vector<std::string> names;
    for (const auto& [name, status] : statuses_by_name()) {
        names.push_back(name);
    }
    return names;
}

std::optional<int> find_status(std::string_view word) {
    std::string upper{word};
    std::ranges::transform(upper, upper.begin(), [](unsigned char letter) { return std::toupper(letter); });
    for (const auto& [name, status] : statuses_by_name()) {
        if (upper == name || "CL_" + upper == name || word == std::to_string(status) ||
            word == std::to_string(-status)) {
            return status;
        }
    }
    return std::nullopt;
}

std::string explain_status(int status) {
    const StatusEntry* found = std::ranges::find(explained_statuses, status, &StatusEntry::status);
    const StatusEntry entry =
        found != std::end(explained_statuses)
            ? *found
            : StatusEntry{status, "The OpenCL specification lists its causes under the call that failed."};
    std::string text = fmt::format("## {}\n\n{}\n", base::describe_status(status), entry.causes);
    if (entry.rules != nullptr) {
        text += fmt::format("\nTo find the place, run `cleat check -- PROGRAM`. Its rules for this: {}.\n",
                            entry.rules);
    }
    return text;
}

} // namespace cleat::check
