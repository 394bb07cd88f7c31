// A loader in front of the real one, with what a CPU driver lacks. Its device is a GPU that allows 4,096
// bytes in a buffer and does not enforce that. A launch takes a millisecond for each work-item, by its clock.
// It shares buffers with OpenGL, has an extension function, and cannot describe a kernel without parameters.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_gl.h>
#include <dlfcn.h>
#include <string.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static cl_ulong clock_in_ms = 1;
static struct {
    cl_event event;
    cl_ulong ms;
} markers[64];
static int marker_count;

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
    return REAL(clGetPlatformIDs)(capacity, platforms, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* size_ret) {
    const cl_int status = REAL(clGetDeviceInfo)(device, name, size, value, size_ret);
    if (value != NULL && (name == CL_DEVICE_TYPE || name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)) {
        *(cl_ulong*)value = name == CL_DEVICE_TYPE ? CL_DEVICE_TYPE_GPU : 4096;
    }
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                              const cl_event* list, cl_event* event) {
    clock_in_ms += global[0];
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count, list, event);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void* value,
                               size_t* size_ret) {
    const cl_int status = REAL(clGetEventProfilingInfo)(event, name, size, value, size_ret);
    for (int index = 0; index < marker_count; ++index) {
        if (markers[index].event == event) {
            *(cl_ulong*)value = markers[index].ms * 1000000;
        }
    }
    return status;
}

// A marker ends with the marker that it waits for, or else with all launches so far.
cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* list,
                                   cl_event* event) {
    const cl_int status = REAL(clEnqueueMarkerWithWaitList)(queue, count, list, event);
    markers[marker_count].ms = clock_in_ms;
    for (int index = 0; index < marker_count && count > 0; ++index) {
        if (markers[index].event == list[0]) {
            markers[marker_count].ms = markers[index].ms;
        }
    }
    markers[marker_count++].event = *event;
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data) {
    if (options != NULL && strstr(options, "-DNO_PARAMETERS") != NULL &&
        strstr(options, "-cl-kernel-arg-info") != NULL) {
        return CL_BUILD_PROGRAM_FAILURE;
    }
    return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* status) {
    return REAL(clCreateBuffer)(context, flags, 1024, NULL, status);
}

static cl_int clear(cl_command_queue queue, cl_mem buffer, cl_event* event) {
    return REAL(clEnqueueFillBuffer)(queue, buffer, "", 1, 0, 1024, 0, NULL, event);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
    return strcmp(name, "clEnqueueClearTEST") == 0 ? clear : NULL;
}
