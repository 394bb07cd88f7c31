#include "scenario.h"

#include <dlfcn.h>

bool faulty;
cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
int numbers[COUNT];
int results[COUNT];
const size_t all = COUNT;
const size_t zeros[3] = {0, 0, 0};
const size_t square[3] = {SIDE, SIDE, 1};

static const char* source =
    "kernel void set(global int* data) { data[get_global_id(0)] = 7; }\n"
    "kernel void add(global int* data, int amount) { data[get_global_id(0)] += amount; }\n"
    "kernel void copy(global int* to, const global int* from) { to[get_global_id(0)] = "
    "from[get_global_id(0)]; }\n"
    "kernel void peek(global int* to, global int* from) { to[get_global_id(0)] = from[get_global_id(0)]; }\n"
    "kernel void count(global int* total) { atomic_inc(total); }\n"
    "kernel void numbers(global int* data, float gain, int steps, uint seed) {}\n"
    "#ifdef cl_khr_fp64\n"
    "kernel void wide_numbers(global int* data, double time, long ticks) {}\n"
    "#endif\n"
    "kernel void scratch(global int* data, local int* tile) { tile[0] = 1; data[0] = tile[0]; }\n"
    "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void eights(global int* data) { data[0] = 1; }\n";

enum { MOST = 16 };
static cl_program program;
static cl_kernel owned_kernels[MOST];
static cl_command_queue owned_queues[MOST];
static cl_mem owned_memory[MOST];
static cl_event owned_events[MOST];
static int kernel_count, queue_count, memory_count, event_count;

void require(bool condition, const char* text, const char* file, int line) {
    if (!condition) {
        fprintf(stderr, "%s:%d: not so: %s\n", file, line, text);
        exit(70);
    }
}

cl_program kernels(void) {
    if (program == NULL) {
        program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    }
    return program;
}

cl_kernel new_kernel(const char* name, cl_mem first_argument) {
    cl_kernel kernel = clCreateKernel(kernels(), name, NULL);
    OK(clSetKernelArg(kernel, 0, sizeof first_argument, &first_argument));
    return owned_kernels[kernel_count++] = kernel;
}

cl_kernel kernel_from(const char* text) {
    cl_program its_program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    OK(clBuildProgram(its_program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(its_program, "k", NULL);
    OK(clReleaseProgram(its_program));
    return owned_kernels[kernel_count++] = kernel;
}

cl_command_queue new_queue(cl_command_queue_properties properties) {
    return owned_queues[queue_count++] = clCreateCommandQueue(context, device, properties, NULL);
}

cl_mem own(cl_mem memory) {
    return memory != NULL ? owned_memory[memory_count++] = memory : NULL;
}

cl_mem empty_buffer(void) {
    return own(clCreateBuffer(context, 0, BYTES, NULL, NULL));
}

cl_mem filled_buffer(void) {
    return own(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, numbers, NULL));
}

cl_mem sub_buffer(cl_mem buffer, size_t origin, size_t size) {
    const cl_buffer_region region = {origin, size};
    return own(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

cl_mem new_image(void) {
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    return own(clCreateImage2D(context, 0, &format, SIDE, SIDE, 0, NULL, NULL));
}

cl_event* new_event(void) {
    return &owned_events[event_count++];
}

void launch(cl_command_queue on, cl_kernel kernel, cl_event* event) {
    OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &all, NULL, 0, NULL, event));
}

static void release_all(void) {
    while (queue_count > 0) {
        OK(clFinish(owned_queues[--queue_count]));
        OK(clReleaseCommandQueue(owned_queues[queue_count]));
    }
    while (event_count > 0) {
        OK(clReleaseEvent(owned_events[--event_count]));
    }
    while (kernel_count > 0) {
        OK(clReleaseKernel(owned_kernels[--kernel_count]));
    }
    while (memory_count > 0) {
        OK(clReleaseMemObject(owned_memory[--memory_count]));
    }
    if (program != NULL) {
        OK(clReleaseProgram(program));
    }
    OK(clReleaseContext(context));
}

int main(int argc, char** argv) {
    char name[200];
    snprintf(name, sizeof name, "scenario_%s", argv[1]);
    void (*scenario)(void) = dlsym(RTLD_DEFAULT, name);
    faulty = argc > 2;
    for (int index = 0; index < COUNT; ++index) {
        numbers[index] = index;
    }
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = new_queue(0);
    scenario();
    release_all();
}
