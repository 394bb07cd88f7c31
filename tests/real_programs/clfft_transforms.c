// Transforms a few shapes in place with clFFT, and prints some of each spectrum. The plans' kernels differ,
// and share their names.
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int status) {
    if (status != 0) {
        fprintf(stderr, "status %d\n", status);
        exit(1);
    }
}

static void transform(cl_context context, cl_command_queue queue, size_t width, size_t height) {
    static float values[2 * 1024];
    const size_t count = 2 * width * height;
    for (size_t index = 0; index < count; ++index) {
        values[index] = (float)(index * index % 17);
    }
    cl_int status = CL_SUCCESS;
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(float), values, &status);
    require(status);
    clfftPlanHandle plan = 0;
    require(
        clfftCreateDefaultPlan(&plan, context, height > 1 ? CLFFT_2D : CLFFT_1D, (size_t[]){width, height}));
    require(clfftSetResultLocation(plan, CLFFT_INPLACE));
    require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &data, NULL, NULL));
    require(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, count * sizeof(float), values, 0, NULL, NULL));
    for (size_t index = 0; index < count; index += 7) {
        printf("%.2f\n", values[index]);
    }
    require(clfftDestroyPlan(&plan));
    require(clReleaseMemObject(data));
}

int main(void) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    require(clGetPlatformIDs(1, &platform, NULL));
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    const clfftSetupData setup = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    require(clfftSetup(&setup));
    transform(context, queue, 16, 1);
    transform(context, queue, 60, 1);
    transform(context, queue, 16, 8);
    require(clfftTeardown());
    require(clReleaseCommandQueue(queue));
    require(clReleaseContext(context));
}
