// A loader in front of the real one, with what a CPU driver lacks. Its device is a GPU that allows 4,096
// bytes in a buffer and does not enforce that. A launch does nothing for a millisecond for each work-item. It
// shares buffers with OpenGL, has an extension function, and cannot describe a kernel without parameters.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_gl.h>
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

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
    REAL(clFinish)(queue);
    usleep(1000 * global[0]);
    return REAL(clEnqueueMarkerWithWaitList)(queue, count, list, event);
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
