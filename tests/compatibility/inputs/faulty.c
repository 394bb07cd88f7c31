// Writes past the end of a buffer in a kernel, makes a call that fails, and leaks the buffer.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static cl_mem make_buffer(cl_context context) {
    return clCreateBuffer(context, CL_MEM_READ_WRITE, 10 * sizeof(int), NULL, NULL);
}

int main(void) {
    const char* source = "__kernel void number(__global int* out) { out[get_global_id(0)] = 1; }";
    const size_t range = 11;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "number", NULL);
    cl_mem out = make_buffer(context);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clSetKernelArg(kernel, 1, sizeof out, &out);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &range, NULL, 0, NULL, NULL);
    clFinish(queue);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 7;
}
