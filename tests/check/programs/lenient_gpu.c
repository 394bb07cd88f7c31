// A loader in front of the real one, with what a CPU driver lacks. Its device is a GPU that allows 4,096
// bytes in a buffer and does not enforce that. A launch takes a millisecond for each work-item, by its clock.
// It shares buffers with OpenGL, and has an extension function.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_gl.h>
#include <dlfcn.h>
#include <string.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static size_t last_launch_size;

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
    last_launch_size = global[0];
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count, list, event);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void* value,
                               size_t* size_ret) {
    const cl_int status = REAL(clGetEventProfilingInfo)(event, name, size, value, size_ret);
    *(cl_ulong*)value = 1 + (name == CL_PROFILING_COMMAND_END ? last_launch_size * 1000000 : 0);
    return status;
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
