#include "scenario.h"

SCENARIO(element_count_written_as_byte_count) {
    cl_mem buffer = empty_buffer();
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, faulty ? COUNT : BYTES, numbers, NO_EVENTS));
    // warning[uninitialized-read]: reads back 768 bytes that nothing wrote
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS));
}

SCENARIO(copy_carries_unwritten_bytes) {
    cl_mem source = empty_buffer();
    cl_mem target = filled_buffer();
    OK(clEnqueueFillBuffer(queue, source, numbers, 4, 0, 100, NO_EVENTS));
    OK(clEnqueueCopyBuffer(queue, source, target, 0, 400, 200, NO_EVENTS));
    // warning[uninitialized-read]: reads back 100 bytes
    OK(clEnqueueReadBuffer(queue, target, CL_TRUE, 0, faulty ? BYTES : 500, results, NO_EVENTS));
}

SCENARIO(input_read_back_in_place_of_output) {
    cl_mem input = empty_buffer();
    cl_mem output = empty_buffer();
    cl_kernel kernel = new_kernel("copy", output);
    OK(clSetKernelArg(kernel, 1, sizeof input, &input));
    launch(queue, kernel, NULL);
    // warning[uninitialized-read]: reads back 1,024 bytes
    OK(clEnqueueReadBuffer(queue, faulty ? input : output, CL_TRUE, 0, BYTES, results, NO_EVENTS));
}

SCENARIO(launch_writes_only_its_sub_buffer) {
    cl_mem buffer = own(clCreateBuffer(context, 0, 2 * BYTES, NULL, NULL));
    launch(queue, new_kernel("set", sub_buffer(buffer, BYTES, BYTES)), NULL);
    // warning[uninitialized-read]: reads back 8 bytes
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, faulty ? BYTES - 8 : BYTES, BYTES, results, NO_EVENTS));
}

SCENARIO(rectangle_wider_than_what_was_written) {
    cl_mem buffer = empty_buffer();
    const size_t written[3] = {32, 8, 1};
    const size_t read[3] = {faulty ? 36 : 32, 8, 1};
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, zeros, zeros, written, 64, 0, 0, 0, numbers,
                                NO_EVENTS));
    // warning[uninitialized-read]: reads back 32 bytes
    OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, zeros, zeros, read, 64, 0, 0, 0, results, NO_EVENTS));
}

SCENARIO(last_row_of_an_image) {
    cl_mem image = new_image();
    const size_t region[3] = {SIDE, faulty ? SIDE - 1 : SIDE, 1};
    OK(clEnqueueCopyBufferToImage(queue, filled_buffer(), image, 0, zeros, region, NO_EVENTS));
    // warning[uninitialized-read]: clEnqueueReadImage reads back 32 bytes
    OK(clEnqueueReadImage(queue, image, CL_TRUE, zeros, square, 0, 0, results, NO_EVENTS));
}

SCENARIO(images_pass_their_contents_on) {
    cl_mem first = new_image();
    cl_mem second = new_image();
    cl_mem buffer = empty_buffer();
    if (!faulty) {
        OK(clEnqueueFillImage(queue, first, numbers, zeros, square, NO_EVENTS));
    }
    OK(clEnqueueCopyImage(queue, first, second, zeros, zeros, square, NO_EVENTS));
    OK(clEnqueueCopyImageToBuffer(queue, second, buffer, zeros, square, 0, NO_EVENTS));
    // warning[uninitialized-read]: reads back 256 bytes
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIDE * SIDE * 4, results, NO_EVENTS));
}

SCENARIO(new_buffer_is_mapped) {
    cl_mem buffer = empty_buffer();
    const cl_map_flags flags = faulty ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE;
    // warning[uninitialized-read]: clEnqueueMapBuffer reads back 1,024 bytes
    void* mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, BYTES, NO_EVENTS, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
    if (!faulty) {
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS));
    }
}

SCENARIO(svm_filled_in_part) {
    void* memory = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    OK(clEnqueueSVMMemFill(queue, memory, numbers, 4, faulty ? BYTES / 2 : BYTES, NO_EVENTS));
    // warning[uninitialized-read]: clEnqueueSVMMemcpy reads back 512 bytes
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, results, memory, BYTES, NO_EVENTS));
    clSVMFree(context, memory);
}

SCENARIO(svm_written_by_a_kernel) {
    int* memory = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_kernel kernel = new_kernel("set", NULL);
    OK(clSetKernelArgSVMPointer(kernel, 0, memory));
    launch(queue, kernel, NULL);
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, memory, BYTES, NO_EVENTS));
    REQUIRE(memory[COUNT - 1] == 7);
    OK(clEnqueueSVMUnmap(queue, memory, NO_EVENTS));
    OK(clFinish(queue));
    clSVMFree(context, memory);
}

SCENARIO(buffer_in_the_programs_own_memory) {
    cl_mem buffer = own(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, numbers, NULL));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS));
}

SCENARIO(svm_written_through_a_buffer) {
    int* memory = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, faulty ? BYTES / 2 : BYTES, memory, NULL);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, faulty ? BYTES / 2 : BYTES, numbers, NO_EVENTS));
    // warning[uninitialized-read]: clEnqueueSVMMap reads back 512 bytes
    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, memory, BYTES, NO_EVENTS));
    OK(clEnqueueSVMUnmap(queue, memory, NO_EVENTS));
    OK(clFinish(queue));
    OK(clReleaseMemObject(buffer));
    clSVMFree(context, memory);
}

SCENARIO(fresh_buffer_is_mapped_for_its_pinned_memory) {
    cl_mem pinned = own(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, BYTES, NULL, NULL));
    for (int turn = 0; turn < 2; ++turn) {
        // warning[uninitialized-read]: clEnqueueMapBuffer reads back 1,024 bytes
        void* pointer = clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
        if (turn == 0) {
            OK(clEnqueueReadBuffer(queue, filled_buffer(), CL_TRUE, 0, BYTES, faulty ? results : pointer,
                                   NO_EVENTS));
        }
        OK(clEnqueueUnmapMemObject(queue, pinned, pointer, NO_EVENTS));
    }
}

SCENARIO(store_depends_on_a_macro_of_the_driver) {
    cl_kernel kernel = kernel_from("kernel void k(global int* out) {\n"
                                   "#ifdef CLK_LOCAL_MEM_FENCE\n"
                                   "    out[get_global_id(0)] = 1;\n"
                                   "#endif\n"
                                   "}");
    cl_mem out = empty_buffer();
    OK(clSetKernelArg(kernel, 0, sizeof out, &out));
    launch(queue, kernel, NULL);
    OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, BYTES, results, NO_EVENTS));
}
