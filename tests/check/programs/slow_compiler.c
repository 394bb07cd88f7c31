// A loader in front of the real one. It says when it is given a twin, and builds none until the file that
// GATE names exists. Without GATE, it crashes on a twin.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
    return REAL(clGetPlatformIDs)(capacity, platforms, count);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
    if (strstr(options, "TWIN") != NULL) {
        if (getenv("GATE") == NULL) {
            abort();
        }
        puts("compiling");
        fflush(stdout);
        while (access(getenv("GATE"), F_OK) != 0) {
            usleep(10000);
        }
    }
    return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}
