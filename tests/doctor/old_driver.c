// A driver whose one GPU has OpenCL 1.1. It answers questions, and can do nothing.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>

static cl_int answer(const void* value, size_t size, size_t room, void* out, size_t* size_out) {
    if (out != NULL && room < size) {
        return CL_INVALID_VALUE;
    }
    if (out != NULL) {
        memcpy(out, value, size);
    }
    if (size_out != NULL) {
        *size_out = size;
    }
    return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void* out,
                                size_t* size) {
    (void)platform;
    const char* text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : getenv("OLD_PLATFORM");
    return answer(text, strlen(text) + 1, room, out, size);
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void* out,
                              size_t* size) {
    (void)device;
    if (name == CL_DEVICE_TYPE) {
        const cl_device_type type = CL_DEVICE_TYPE_GPU;
        return answer(&type, sizeof type, room, out, size);
    }
    const char* text = name == CL_DEVICE_VERSION ? "OpenCL 1.1" : "Old GPU";
    return name == CL_DEVICE_VERSION || name == CL_DEVICE_NAME
               ? answer(text, strlen(text) + 1, room, out, size)
               : CL_INVALID_VALUE;
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* out,
                             cl_uint* count) {
    if ((type & CL_DEVICE_TYPE_GPU) == 0) {
        return CL_DEVICE_NOT_FOUND;
    }
    if (room > 0) {
        *out = (cl_device_id)platform; // either is only a pointer to the table of functions
    }
    if (count != NULL) {
        *count = 1;
    }
    return CL_SUCCESS;
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id* out, cl_uint* count) {
    static cl_icd_dispatch functions = {.clGetPlatformInfo = get_platform_info,
                                        .clGetDeviceIDs = get_device_ids,
                                        .clGetDeviceInfo = get_device_info};
    static cl_icd_dispatch* platform = &functions;
    if (room > 0) {
        *out = (cl_platform_id)&platform;
    }
    if (count != NULL) {
        *count = 1;
    }
    return CL_SUCCESS;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void* clGetExtensionFunctionAddress(const char* name) {
    if (strcmp(name, "clGetPlatformInfo") == 0) {
        return __extension__(void*) get_platform_info;
    }
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? __extension__(void*) get_platform_ids : NULL;
}
