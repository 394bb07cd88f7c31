// A loader in front of the real one, with what a CPU driver lacks. Its device is a GPU with OpenCL 3.1 that
// allows 4,096 bytes in a buffer and does not enforce that. A launch does nothing for a millisecond for each
// work-item. It shares buffers with OpenGL, has an extension function and some of Intel's for unified memory,
// and cannot describe a kernel without parameters.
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
    if (value != NULL && name == CL_DEVICE_VERSION) {
        memcpy(value, "OpenCL 3.1", 10);
    }
    return status;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    return REAL(clSetKernelArg)(kernel, index, size == 0 && value == NULL ? 1 : size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                              const cl_event* list, cl_event* event) {
    char name[8] = "";
    REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (strcmp(name, "probe") == 0) { // the checker asks for the compiler's macros
        return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count, list,
                                            event);
    }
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

static cl_command_queue last_filling;

static void* allocate(cl_context context, cl_device_id device, const void* properties, size_t size) {
    return REAL(clSVMAlloc)(context, CL_MEM_READ_WRITE, size, 0);
}

static cl_int fill(cl_command_queue queue, void* memory, const void* pattern, size_t pattern_size,
                   size_t size, cl_uint count, const cl_event* list, cl_event* event) {
    last_filling = queue;
    return REAL(clEnqueueSVMMemFill)(queue, memory, pattern, pattern_size, size, count, list, event);
}

static cl_int wait_and_free(cl_context context, void* memory) {
    REAL(clFinish)(last_filling);
    REAL(clSVMFree)(context, memory);
    return CL_SUCCESS;
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
    const struct {
        const char* name;
        void* function;
    } all[] = {{"clEnqueueClearTEST", clear},
               {"clDeviceMemAllocINTEL", allocate},
               {"clEnqueueMemFillINTEL", fill},
               {"clEnqueueMemcpyINTEL", REAL(clEnqueueSVMMemcpy)},
               {"clMemBlockingFreeINTEL", wait_and_free}};
    for (size_t index = 0; index < sizeof all / sizeof *all; ++index) {
        if (strcmp(name, all[index].name) == 0) {
            return all[index].function;
        }
    }
    return NULL;
}
