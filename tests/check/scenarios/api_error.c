#include "scenario.h"

#include <CL/cl_icd.h>

SCENARIO(uneven_groups_in_the_second_dimension) {
    cl_kernel kernel = new_kernel("count", filled_buffer());
    const size_t global[2] = {16, faulty ? 10 : 12};
    const size_t local[2] = {4, 4};
    // error[api-error]: (-54): kernel 'count': global size 16x10 is not a multiple of local size 4x4
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, NO_EVENTS);
}

SCENARIO(group_over_the_limit) {
    cl_kernel kernel = new_kernel("count", filled_buffer());
    const size_t size[2] = {faulty ? 1024 : 4, faulty ? 1024 : 4};
    // error[api-error]: local size 1024x1024 has 1048576 work-items
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, size, size, NO_EVENTS);
}

SCENARIO(group_other_than_required) {
    cl_kernel kernel = new_kernel("eights", filled_buffer());
    const size_t local = faulty ? 16 : 8;
    // error[api-error]: local size 16 is not the 8x1x1 that the kernel requires
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all, &local, NO_EVENTS);
}

SCENARIO(task_with_a_parameter_unset) {
    cl_kernel kernel = new_kernel("add", filled_buffer());
    if (!faulty) {
        OK(clSetKernelArg(kernel, 1, sizeof(int), numbers));
    }
    // error[api-error]: 'amount' (parameter 1) is not set
    clEnqueueTask(queue, kernel, NO_EVENTS);
}

SCENARIO(kernel_name_misspelt) {
    // error[api-error]: has no kernel 'cpy'; it has 'set', 'add', 'copy'
    cl_kernel kernel = clCreateKernel(kernels(), faulty ? "cpy" : "copy", NULL);
    if (kernel != NULL) {
        OK(clReleaseKernel(kernel));
    }
}

SCENARIO(null_kernel_is_launched) {
    cl_kernel kernel = faulty ? NULL : new_kernel("set", empty_buffer());
    // error[api-error]: CL_INVALID_KERNEL (-48): kernel is NULL
    const cl_int status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all, NULL, NO_EVENTS);
    REQUIRE(status == (faulty ? CL_INVALID_KERNEL : CL_SUCCESS));
}

SCENARIO(argument_index_too_high) {
    // error[api-error]: arg_index is 2, and kernel 'add' has 2 parameters
    clSetKernelArg(new_kernel("add", NULL), faulty ? 2 : 1, sizeof(int), numbers);
}

SCENARIO(data_size_given_for_a_buffer_argument) {
    cl_mem buffers[COUNT] = {filled_buffer()};
    // error[api-error]: 'from' (parameter 1) of kernel 'copy' takes a memory object, and arg_size is 1024
    clSetKernelArg(new_kernel("copy", NULL), 1, faulty ? BYTES : sizeof(cl_mem), buffers);
}

SCENARIO(value_given_for_local_memory) {
    // error[api-error]: 'tile' (parameter 1) of kernel 'scratch' is local memory, and arg_value is not NULL
    clSetKernelArg(new_kernel("scratch", NULL), 1, 64, faulty ? numbers : NULL);
}

SCENARIO(host_pointer_without_its_flag) {
    // error[api-error]: host_ptr is given, and the flags do not say what to do with it
    own(clCreateBuffer(context, faulty ? CL_MEM_READ_ONLY : CL_MEM_COPY_HOST_PTR, BYTES, numbers, NULL));
}

SCENARIO(read_past_the_end_of_a_sub_buffer) {
    cl_mem half = sub_buffer(filled_buffer(), BYTES / 2, BYTES / 2);
    // error[api-error]: it covers bytes 4..515, and the sub-buffer has 512 bytes
    clEnqueueReadBuffer(queue, half, CL_TRUE, faulty ? 4 : 0, BYTES / 2, results, NO_EVENTS);
}

SCENARIO(sub_buffer_misaligned) {
    const cl_buffer_region region = {faulty ? 4 : 512, 64};
    // error[api-error]: origin 4 is not a multiple of
    own(clCreateSubBuffer(filled_buffer(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
}

SCENARIO(copy_onto_itself) {
    cl_mem buffer = filled_buffer();
    // error[api-error]: the source, bytes 0..127, overlaps the destination, bytes 64..191
    clEnqueueCopyBuffer(queue, buffer, buffer, 0, faulty ? 64 : 128, 128, NO_EVENTS);
}

SCENARIO(interleaved_rectangles_do_not_overlap) {
    cl_mem buffer = filled_buffer();
    const size_t right[3] = {32, 0, 0};
    const size_t region[3] = {32, 8, 1};
    OK(clEnqueueCopyBufferRect(queue, buffer, buffer, zeros, right, region, 64, 0, 64, 0, NO_EVENTS));
}

SCENARIO(image_region_with_no_depth) {
    const size_t region[3] = {SIDE, SIDE, faulty ? 0 : 1};
    // error[api-error]: region 8x8x0 at origin (0, 0, 0) is not a part of the image's 8x8x1 pixels
    clEnqueueWriteImage(queue, new_image(), CL_TRUE, zeros, region, 0, 0, numbers, NO_EVENTS);
}

SCENARIO(host_reads_what_it_may_not) {
    const cl_mem_flags access = faulty ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY;
    cl_mem buffer = own(clCreateBuffer(context, access | CL_MEM_COPY_HOST_PTR, BYTES, numbers, NULL));
    // error[api-error]: the host reads memory that was created with CL_MEM_HOST_WRITE_ONLY
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS);
}

SCENARIO(fill_of_half_a_pattern) {
    // error[api-error]: offset 0 and size 6 are not both multiples of pattern_size 4
    clEnqueueFillBuffer(queue, empty_buffer(), numbers, 4, 0, faulty ? 6 : 8, NO_EVENTS);
}

SCENARIO(buffer_of_another_context) {
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_mem buffer = own(clCreateBuffer(faulty ? other : context, 0, BYTES, NULL, NULL));
    // error[api-error]: the queue and the buffer belong to different contexts
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, numbers, NO_EVENTS);
    OK(clReleaseContext(other));
}

SCENARIO(wait_list_without_its_length) {
    cl_event* done = new_event();
    OK(clEnqueueMarker(queue, done));
    // error[api-error]: num_events_in_wait_list is 0, and event_wait_list is not NULL
    clEnqueueWriteBuffer(queue, empty_buffer(), CL_TRUE, 0, BYTES, numbers, faulty ? 0 : 1, done, NULL);
}

SCENARIO(answer_does_not_fit) {
    char name[1000];
    // error[api-error]: bytes, and param_value_size is 2
    clGetDeviceInfo(device, CL_DEVICE_NAME, faulty ? 2 : sizeof name, name, NULL);
}

SCENARIO(times_without_profiling) {
    cl_event* done = new_event();
    OK(clEnqueueWriteBuffer(new_queue(faulty ? 0 : CL_QUEUE_PROFILING_ENABLE), empty_buffer(), CL_TRUE, 0,
                            BYTES, numbers, 0, NULL, done));
    OK(clWaitForEvents(1, done));
    cl_ulong time = 0;
    // error[api-error]: the event's queue was created without CL_QUEUE_PROFILING_ENABLE
    clGetEventProfilingInfo(*done, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
}

SCENARIO(probing) {
    cl_device_id other = NULL;
    cl_int status = CL_SUCCESS;
    REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &other, NULL) == CL_DEVICE_NOT_FOUND);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    clCreateContextFromType(properties, CL_DEVICE_TYPE_ACCELERATOR, NULL, NULL, &status);
    REQUIRE(status == CL_DEVICE_NOT_FOUND);
    REQUIRE(clGetDeviceInfo(device, 0x7777, sizeof results, results, NULL) == CL_INVALID_VALUE);
    REQUIRE(clGetExtensionFunctionAddressForPlatform(platform, "clNoSuchFunction") == NULL);
}

SCENARIO(queries_show_nothing_of_the_checker) {
    cl_command_queue_properties properties = 1;
    OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    REQUIRE(properties == 0);
    char options[100] = "?";
    OK(clGetProgramBuildInfo(kernels(), device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL));
    REQUIRE(strcmp(options, "") == 0);

    cl_command_queue listed = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    OK(clGetCommandQueueInfo(listed, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    REQUIRE(properties == 0);
    OK(clReleaseCommandQueue(listed));
}

SCENARIO(link_with_a_function_missing) {
    const char* sources[] = {"int seven(void); kernel void k(global int* out) { *out = seven(); }",
                             faulty ? "int six(void) { return 6; }" : "int seven(void) { return 7; }"};
    cl_program parts[2];
    for (int part = 0; part < 2; ++part) {
        parts[part] = clCreateProgramWithSource(context, 1, &sources[part], NULL, NULL);
        OK(clCompileProgram(parts[part], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    }
    // error[build-failure]: clLinkProgram failed
    cl_program linked = clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, NULL);
    OK(clReleaseProgram(parts[0]));
    OK(clReleaseProgram(parts[1]));
    if (linked != NULL) {
        OK(clReleaseProgram(linked));
    }
}

// Asks the driver itself, so that the command is complete and the checker cannot know.
static cl_int wait_unseen(cl_event event) {
    return (*(const cl_icd_dispatch**)event)->clWaitForEvents(1, &event);
}

SCENARIO(times_before_any_wait) {
    cl_command_queue timed = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event* done = new_event();
    OK(clEnqueueWriteBuffer(timed, empty_buffer(), CL_FALSE, 0, BYTES, numbers, 0, NULL, done));
    cl_event* later = new_event();
    OK(clEnqueueMarker(timed, later));
    OK(faulty ? wait_unseen(*later) : clWaitForEvents(1, later));
    cl_ulong time = 0;
    // warning[api-error]: nothing has waited for the command
    OK(clGetEventProfilingInfo(*done, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
}

SCENARIO(times_of_a_command_that_is_held_back) {
    cl_event* gate = new_event();
    *gate = clCreateUserEvent(context, NULL);
    cl_event* done = new_event();
    OK(clEnqueueMarkerWithWaitList(new_queue(CL_QUEUE_PROFILING_ENABLE), 1, gate, done));
    cl_ulong time = 0;
    if (faulty) {
        // error[api-error]: (-7): nothing has waited for the command
        clGetEventProfilingInfo(*done, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    }
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
}

SCENARIO(device_count_in_bytes) {
    const char* source = "kernel void k(int unused) {}";
    const cl_device_id devices[sizeof device] = {device};
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    // error[api-error]: num_devices is 8, and the context has 1 device
    clBuildProgram(program, faulty ? sizeof device : 1, devices, "", NULL, NULL);
    OK(clReleaseProgram(program));
}

SCENARIO(volume_over_the_limit) {
    size_t limit = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_IMAGE3D_MAX_DEPTH, sizeof limit, &limit, NULL));
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    // error[api-error]: the image has 2x2x
    own(clCreateImage3D(context, 0, &format, 2, 2, limit + faulty, 0, 0, NULL, NULL));
}

SCENARIO(too_many_layers) {
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_ARRAY, 2};
    OK(clGetDeviceInfo(device, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, sizeof(size_t), &shape.image_array_size,
                       NULL));
    shape.image_array_size += faulty;
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    // error[api-error]: the image has 2x
    own(clCreateImage(context, 0, &format, &shape, NULL, NULL));
}

SCENARIO(image_format_is_tried) {
    const cl_image_format format = {faulty ? CL_RGB : CL_RGBA, faulty ? CL_UNORM_INT_101010 : CL_FLOAT};
    // note[api-error]: the device has no images of channel order 0x10b4 and type 0x10d6
    own(clCreateImage2D(context, 0, &format, SIDE, SIDE, 0, NULL, NULL));
}

SCENARIO(image_format_is_swapped) {
    const cl_image_format format = {faulty ? CL_FLOAT : CL_RGBA, faulty ? CL_RGBA : CL_FLOAT};
    // error[api-error]: 0x10de and 0x10b5 are not a channel order and a channel type
    own(clCreateImage2D(context, 0, &format, SIDE, SIDE, 0, NULL, NULL));
}
