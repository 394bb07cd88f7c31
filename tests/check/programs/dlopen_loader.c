// Opens the loader by the name in argv[1], lists its platforms, and makes one wrong call.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#define FIND(name) ((__typeof__(&name))dlsym(loader, #name))

int main(int argc, char** argv) {
    if (dlsym(RTLD_DEFAULT, "clGetPlatformIDs") != NULL) {
        return 70; // nothing has loaded OpenCL yet
    }
    void* loader = dlopen(argv[1], RTLD_NOW);
    cl_platform_id platforms[16];
    cl_uint count = 0;
    FIND(clGetPlatformIDs)(16, platforms, &count);
    for (cl_uint index = 0; index < count; ++index) {
        char name[200];
        FIND(clGetPlatformInfo)(platforms[index], CL_PLATFORM_NAME, sizeof name, name, NULL);
        puts(name);
    }
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platforms[0], 0};
    cl_context none = FIND(clCreateContextFromType)(properties, CL_DEVICE_TYPE_ACCELERATOR, NULL, NULL, NULL);
    if (none != NULL) { // PoCL returns one with its error, and clinfo releases it
        FIND(clReleaseContext)(none);
    }
    FIND(clFinish)(NULL);
    return dlerror() != NULL || dlclose(loader) != 0;
}
