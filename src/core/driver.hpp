// The OpenCL functions that the library calls, their failures, and ownership of their handles.
#pragma once

#include "base/opencl.hpp"
#include "base/warning.hpp"
#include "core/process.hpp"

#include <cleat/error.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace cleat::detail {

// clang-format off
#define CLEAT_DRIVER_FUNCTIONS(X) \
    X(clBuildProgram) X(clCreateBuffer) X(clCreateCommandQueue) X(clCreateContext) X(clCreateKernel) \
    X(clCreateImage) X(clCreateSampler) X(clGetSupportedImageFormats) X(clReleaseSampler) \
    X(clEnqueueCopyBufferToImage) X(clEnqueueCopyImage) X(clEnqueueCopyImageToBuffer) \
    X(clEnqueueReadImage) X(clEnqueueWriteImage) \
    X(clCreateProgramWithBinary) X(clCreateProgramWithSource) X(clCreateSubBuffer) \
    X(clEnqueueBarrierWithWaitList) X(clEnqueueCopyBuffer) X(clEnqueueMapBuffer) \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueNDRangeKernel) \
    X(clEnqueueReadBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueWriteBuffer) X(clFinish) X(clFlush) \
    X(clGetCommandQueueInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetEventInfo) \
    X(clGetEventProfilingInfo) X(clGetExtensionFunctionAddressForPlatform) \
    X(clGetKernelArgInfo) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) \
    X(clGetMemObjectInfo) X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetProgramBuildInfo) \
    X(clGetProgramInfo) X(clGetSamplerInfo) \
    X(clReleaseCommandQueue) X(clReleaseContext) X(clReleaseEvent) X(clReleaseKernel) \
    X(clReleaseMemObject) X(clReleaseProgram) X(clRetainCommandQueue) X(clRetainContext) X(clRetainEvent) \
    X(clRetainKernel) X(clRetainMemObject) X(clRetainProgram) X(clSetKernelArg) X(clWaitForEvents)
// clang-format on

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CLEAT_DECLARE(name) decltype(&::name) name;
    CLEAT_DRIVER_FUNCTIONS(CLEAT_DECLARE)
#undef CLEAT_DECLARE
};

/// The loader's functions. It is opened at the first call, so that a program starts without one.
/// Throws in a forked process.
const Driver& driver();

/// Throws "cannot <action>: <status><details>", with what the status usually means.
[[noreturn]] void fail(cl_int status, std::string_view action, std::string_view details = {});

inline void check(cl_int status, std::string_view action) {
    if (status != CL_SUCCESS) {
        fail(status, action);
    }
}

using base::warn;

/// Warns of a failure in tidying up, which changes no result. A lost device causes many, so only the first is
/// shown.
void check_cleanup(cl_int status, const char* action) noexcept;

/// clFinish. One that fails may not have waited, so it is tried again before host memory is given up.
cl_int drain(cl_command_queue queue);

/// Negative if the command failed.
cl_int execution_status(cl_event event);

/// A forked process leaves its handles alone: they are its parent's.
struct Release {
    void operator()(cl_context handle) const { call(&Driver::clReleaseContext, handle, "release a context"); }
    void operator()(cl_command_queue handle) const {
        call(&Driver::clReleaseCommandQueue, handle, "release a queue");
    }
    void operator()(cl_mem handle) const { call(&Driver::clReleaseMemObject, handle, "release a buffer"); }
    void operator()(cl_program handle) const { call(&Driver::clReleaseProgram, handle, "release a program"); }
    void operator()(cl_kernel handle) const { call(&Driver::clReleaseKernel, handle, "release a kernel"); }
    void operator()(cl_event handle) const { call(&Driver::clReleaseEvent, handle, "release an event"); }
    void operator()(cl_sampler handle) const { call(&Driver::clReleaseSampler, handle, "release a sampler"); }

private:
    template <typename Function, typename Handle>
    static void call(Function Driver::*release, Handle handle, const char* action) {
        if (!is_forked()) {
            check_cleanup((driver().*release)(handle), action);
        }
    }
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a clCreate function, whose last parameter is its status.
template <typename Create, typename... Arguments>
auto create(std::string_view action, Create function, const Arguments&... arguments) {
    cl_int status = CL_SUCCESS;
    auto* handle = function(arguments..., &status);
    check(status, action);
    return Owned<decltype(handle)>{handle};
}

/// A reference of our own to a caller's handle.
template <typename Retain, typename Handle>
Owned<Handle> retain(Retain function, Handle handle) {
    check(function(handle), "adopt an OpenCL handle");
    return Owned<Handle>{handle};
}

/// OpenCL's constants are plain ints, and its parameters unsigned.
template <typename T>
using Key = std::conditional_t<std::is_same_v<T, int>, cl_uint, T>;

/// Calls a clGet...Info function for a value of type T, which may be std::string.
template <typename T, typename GetInfo, typename... Keys>
T query(GetInfo function, Keys... keys) {
    constexpr std::string_view action = "query the OpenCL driver";
    T value{};
    if constexpr (std::is_same_v<T, std::string>) {
        std::size_t size = 0;
        check(function(static_cast<Key<Keys>>(keys)..., 0, nullptr, &size), action);
        value.resize(size + 1);
        check(function(static_cast<Key<Keys>>(keys)..., value.size(), value.data(), nullptr), action);
        value.resize(value.find('\0'));
        value.erase(value.find_last_not_of(" \n") + 1);
    } else {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
        check(function(static_cast<Key<Keys>>(keys)..., sizeof value, &value, nullptr), action);
    }
    return value;
}

} // namespace cleat::detail
