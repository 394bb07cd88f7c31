// A correct program that checks every status and releases all that it has made, whatever fails.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

enum { count = 16 };

static const char* source = "__kernel void square(__global int* x) {\n"
                            "    x[get_global_id(0)] *= x[get_global_id(0)];\n"
                            "}\n";

static cl_int status = CL_SUCCESS;

static void keep_first(cl_int outcome) {
    status = status != CL_SUCCESS ? status : outcome;
}

/// Runs a statement that sets the status, unless an earlier one has failed.
#define THEN(statement)                                                                                      \
    if (status == CL_SUCCESS) {                                                                              \
        statement;                                                                                           \
    }

#define RELEASE(function, handle)                                                                            \
    if ((handle) != NULL) {                                                                                  \
        keep_first(function(handle));                                                                        \
    }

/// Waits even after a failure, since the command may use the caller's memory, and takes on its status.
static void conclude(cl_event event) {
    if (event == NULL) {
        return;
    }
    const cl_int waited = clWaitForEvents(1, &event);
    if (waited != CL_SUCCESS) {
        clWaitForEvents(1, &event);
    }
    cl_int outcome = CL_COMPLETE;
    keep_first(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL));
    keep_first(outcome);
    keep_first(waited);
    keep_first(clReleaseEvent(event));
}

static void square(cl_command_queue queue, cl_kernel kernel, cl_mem buffer, cl_int* values) {
    const size_t items = count;
    const size_t size = count * sizeof *values;
    cl_event events[3] = {NULL, NULL, NULL};
    THEN(status = clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer))
    THEN(status = clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, size, values, 0, NULL, &events[0]))
    conclude(events[0]);
    THEN(status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &events[1]))
    conclude(events[1]);
    THEN(status = clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, size, values, 0, NULL, &events[2]))
    conclude(events[2]);
}

int main(void) {
    cl_int values[count];
    for (int index = 0; index < count; ++index) {
        values[index] = index;
    }
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_context context = NULL;
    cl_command_queue queue = NULL;
    cl_program program = NULL;
    cl_kernel kernel = NULL;
    cl_mem buffer = NULL;
    THEN(status = clGetPlatformIDs(1, &platform, NULL))
    THEN(status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    THEN(context = clCreateContext(NULL, 1, &device, NULL, NULL, &status))
    THEN(queue = clCreateCommandQueue(context, device, 0, &status))
    THEN(program = clCreateProgramWithSource(context, 1, &source, NULL, &status))
    THEN(status = clBuildProgram(program, 1, &device, "", NULL, NULL))
    THEN(kernel = clCreateKernel(program, "square", &status))
    THEN(buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, &status))
    square(queue, kernel, buffer, values);
    RELEASE(clReleaseMemObject, buffer)
    RELEASE(clReleaseKernel, kernel)
    RELEASE(clReleaseProgram, program)
    RELEASE(clReleaseCommandQueue, queue)
    RELEASE(clReleaseContext, context)
    if (status != CL_SUCCESS) {
        fprintf(stderr, "the program stops at status (%d)\n", status);
        return 1;
    }
    printf("squares: %d %d %d\n", values[1], values[2], values[count - 1]);
    return 0;
}
