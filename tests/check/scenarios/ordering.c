#include "scenario.h"

static cl_command_queue new_unordered_queue(void) {
    return new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

SCENARIO(barrier_orders_and_marker_does_not) {
    cl_command_queue unordered = new_unordered_queue();
    cl_mem buffer = empty_buffer();
    OK(clEnqueueWriteBuffer(unordered, buffer, CL_FALSE, 0, BYTES, numbers, NO_EVENTS));
    OK(faulty ? clEnqueueMarkerWithWaitList(unordered, NO_EVENTS) : clEnqueueBarrier(unordered));
    // error[transfer-race]: clEnqueueReadBuffer reads memory that clEnqueueWriteBuffer writes
    OK(clEnqueueReadBuffer(unordered, buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS));
}

SCENARIO(diamond_with_one_edge_missing) {
    cl_command_queue unordered = new_unordered_queue();
    cl_mem buffer = empty_buffer();
    cl_event* whole = new_event();
    cl_event* halves = new_event();
    new_event();
    OK(clEnqueueFillBuffer(unordered, buffer, numbers, 4, 0, BYTES, 0, NULL, whole));
    for (int half = 0; half < 2; ++half) {
        OK(clEnqueueFillBuffer(unordered, buffer, numbers, 4, half * BYTES / 2, BYTES / 2, 1, whole,
                               &halves[half]));
    }
    // error[transfer-race]: clEnqueueReadBuffer reads memory that clEnqueueFillBuffer writes
    OK(clEnqueueReadBuffer(unordered, buffer, CL_TRUE, 0, BYTES, results, faulty ? 1 : 2, halves, NULL));
}

SCENARIO(order_passes_through_a_third_queue) {
    cl_command_queue middle = new_queue(0);
    cl_mem buffer = empty_buffer();
    cl_event* written = new_event();
    cl_event* passed = new_event();
    launch(queue, new_kernel("set", buffer), written);
    OK(clFlush(queue));
    OK(clEnqueueBarrierWithWaitList(middle, faulty ? 0 : 1, faulty ? NULL : written, NULL));
    OK(clEnqueueMarker(middle, passed));
    OK(clFlush(middle));
    // error[transfer-race]: reads memory that kernel 'set' (through 'data') writes
    OK(clEnqueueReadBuffer(new_queue(0), buffer, CL_TRUE, 4, 4, results, 1, passed, NULL));
}

SCENARIO(input_overwritten_under_a_launch) {
    cl_mem input = filled_buffer();
    cl_kernel kernel = new_kernel("copy", empty_buffer());
    OK(clSetKernelArg(kernel, 1, sizeof input, &input));
    launch(queue, kernel, NULL);
    OK(faulty ? clFlush(queue) : clFinish(queue));
    // error[transfer-race]: clEnqueueWriteBuffer writes memory that kernel 'copy' (through 'from') reads
    OK(clEnqueueWriteBuffer(new_queue(0), input, CL_TRUE, 0, BYTES, numbers, NO_EVENTS));
}

SCENARIO(producer_and_consumer_on_two_queues) {
    cl_mem shared = filled_buffer();
    cl_kernel consumer = new_kernel("copy", empty_buffer());
    OK(clSetKernelArg(consumer, 1, sizeof shared, &shared));
    cl_event* produced = new_event();
    launch(queue, new_kernel("set", shared), produced);
    if (!faulty) {
        OK(clWaitForEvents(1, produced));
    }
    // error[transfer-race]: kernel 'copy' (through 'from') reads memory that kernel 'set' (through 'data')
    // writes
    OK(clEnqueueNDRangeKernel(new_queue(0), consumer, 1, NULL, &all, NULL, NO_EVENTS));
}

SCENARIO(input_without_const_is_shared) {
    cl_mem input = filled_buffer();
    for (int reader = 0; reader < 2; ++reader) {
        cl_kernel kernel = new_kernel("peek", empty_buffer());
        OK(clSetKernelArg(kernel, 1, sizeof input, &input));
        launch(new_queue(0), kernel, NULL);
    }
    OK(clEnqueueReadBuffer(queue, input, CL_TRUE, 0, BYTES, results, NO_EVENTS));
}

SCENARIO(counter_is_shared_through_atomics) {
    cl_kernel kernel = new_kernel("count", filled_buffer());
    launch(queue, kernel, NULL);
    launch(new_queue(0), kernel, NULL);
}

SCENARIO(halves_of_one_buffer_are_pipelined) {
    cl_mem buffer = empty_buffer();
    cl_kernel kernel = new_kernel("set", buffer);
    const size_t half = COUNT / 2;
    for (size_t first = 0; first < COUNT; first += half) {
        cl_command_queue lane = new_queue(0);
        OK(clEnqueueWriteBuffer(lane, buffer, CL_FALSE, 4 * first, 4 * half, numbers + first, NO_EVENTS));
        OK(clEnqueueNDRangeKernel(lane, kernel, 1, &first, &half, NULL, NO_EVENTS));
        OK(clEnqueueReadBuffer(lane, buffer, CL_FALSE, 4 * first, 4 * half, results + first, NO_EVENTS));
    }
}

SCENARIO(sub_buffers_overlap) {
    cl_mem buffer = empty_buffer();
    cl_mem low = sub_buffer(buffer, 0, faulty ? BYTES : BYTES / 2);
    cl_mem high = sub_buffer(buffer, BYTES / 2, BYTES / 2);
    OK(clEnqueueFillBuffer(queue, low, numbers, 4, 0, faulty ? BYTES / 2 + 4 : BYTES / 2, NO_EVENTS));
    // error[transfer-race]: clEnqueueFillBuffer writes memory that clEnqueueFillBuffer writes
    OK(clEnqueueFillBuffer(new_queue(0), high, numbers, 4, 0, BYTES / 2, NO_EVENTS));
}

SCENARIO(columns_of_one_image) {
    cl_mem image = new_image();
    const size_t column[3] = {SIDE / 2, SIDE, 1};
    const size_t right[3] = {SIDE / 2 - faulty, 0, 0};
    OK(clEnqueueFillImage(queue, image, numbers, zeros, column, NO_EVENTS));
    // error[transfer-race]: clEnqueueWriteImage writes memory that clEnqueueFillImage writes
    OK(clEnqueueWriteImage(new_queue(0), image, CL_TRUE, right, column, 0, 0, numbers, NO_EVENTS));
}

SCENARIO(host_array_passed_between_queues) {
    OK(clEnqueueReadBuffer(queue, filled_buffer(), !faulty, 0, BYTES, results, NO_EVENTS));
    // error[transfer-race]: clEnqueueWriteBuffer reads host memory that clEnqueueReadBuffer writes
    OK(clEnqueueWriteBuffer(new_queue(0), empty_buffer(), CL_TRUE, 0, BYTES, results, NO_EVENTS));
}

SCENARIO(host_orders_them_with_a_user_event) {
    cl_mem buffer = empty_buffer();
    cl_event* gate = new_event();
    *gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueReadBuffer(new_queue(0), buffer, CL_FALSE, 0, BYTES, results, 1, gate, NULL));
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, numbers, NO_EVENTS));
    OK(clFinish(queue));
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
}

SCENARIO(kernel_writes_what_is_mapped) {
    cl_mem mapped = filled_buffer();
    cl_mem other = filled_buffer();
    cl_kernel kernel = new_kernel("copy", faulty ? mapped : other);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), faulty ? &other : &mapped));
    void* pointer = clEnqueueMapBuffer(queue, mapped, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
    // error[transfer-race]: kernel 'copy' (through 'to') writes memory that is mapped for reading
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all, NULL, NO_EVENTS));
    OK(clEnqueueUnmapMemObject(queue, mapped, pointer, NO_EVENTS));
}

SCENARIO(input_is_still_mapped) {
    cl_mem input = empty_buffer();
    cl_kernel kernel = new_kernel("copy", empty_buffer());
    OK(clSetKernelArg(kernel, 1, sizeof input, &input));
    void* pointer = clEnqueueMapBuffer(queue, input, CL_TRUE, CL_MAP_WRITE, 0, BYTES, NO_EVENTS, NULL);
    memcpy(pointer, numbers, BYTES);
    if (faulty) {
        // error[transfer-race]: kernel 'copy' (through 'from') reads memory that is mapped for writing
        OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all, NULL, NO_EVENTS));
    }
    OK(clEnqueueUnmapMemObject(queue, input, pointer, NO_EVENTS));
    launch(queue, kernel, NULL);
}

SCENARIO(pinned_memory_stays_mapped) {
    cl_mem pinned = own(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, BYTES, NULL, NULL));
    cl_mem buffer = empty_buffer();
    int* staging =
        clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES, NO_EVENTS, NULL);
    memcpy(staging, numbers, BYTES);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, staging, NO_EVENTS));
    launch(queue, new_kernel("set", buffer), NULL);
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, staging, NO_EVENTS));
    OK(clEnqueueUnmapMemObject(queue, pinned, staging, NO_EVENTS));
}

SCENARIO(maps_for_writing_overlap) {
    cl_mem buffer = filled_buffer();
    void* low = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 64, NO_EVENTS, NULL);
    // error[transfer-race]: clEnqueueMapBuffer maps for writing memory that is mapped for writing
    void* high =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, faulty ? 60 : 64, 64, NO_EVENTS, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, low, NO_EVENTS));
    OK(clEnqueueUnmapMemObject(queue, buffer, high, NO_EVENTS));
}

SCENARIO(maps_for_reading_overlap) {
    cl_mem buffer = filled_buffer();
    void* low = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 64, NO_EVENTS, NULL);
    void* high = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 32, 64, NO_EVENTS, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, low, NO_EVENTS));
    OK(clEnqueueReadBuffer(new_queue(0), buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS));
    OK(clEnqueueUnmapMemObject(queue, buffer, high, NO_EVENTS));
}

SCENARIO(write_overtakes_the_end_of_reading) {
    cl_mem buffer = filled_buffer();
    void* pointer = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, pointer, NO_EVENTS));
    // warning[transfer-race]: writes memory that is mapped for reading until clEnqueueUnmapMemObject is
    // complete
    OK(clEnqueueWriteBuffer(faulty ? new_queue(0) : queue, buffer, CL_TRUE, 0, BYTES, numbers, NO_EVENTS));
}

SCENARIO(write_overtakes_the_end_of_writing) {
    cl_mem buffer = filled_buffer();
    void* pointer = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, NO_EVENTS, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, pointer, NO_EVENTS));
    // error[transfer-race]: clEnqueueWriteBuffer writes memory that clEnqueueUnmapMemObject writes
    OK(clEnqueueWriteBuffer(faulty ? new_queue(0) : queue, buffer, CL_TRUE, 0, BYTES, numbers, NO_EVENTS));
}

SCENARIO(map_waits_for_a_user_event) {
    cl_mem buffer = filled_buffer();
    cl_event* gate = new_event();
    *gate = clCreateUserEvent(context, NULL);
    void* pointer = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, BYTES, 1, gate, NULL, NULL);
    OK(clEnqueueWriteBuffer(new_queue(0), buffer, CL_TRUE, 0, BYTES, numbers, NO_EVENTS));
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
    OK(clFinish(queue));
    OK(clEnqueueUnmapMemObject(queue, buffer, pointer, NO_EVENTS));
}

SCENARIO(helper_and_macro_decide_what_is_written) {
    cl_kernel kernel =
        kernel_from("typedef struct { int value; } Cell;\n"
                    "#define SET(place, to) place = to\n"
                    "void move(global Cell* to, global Cell* from) { SET(to->value, from->value); }\n"
                    "kernel void k(global Cell* a, global Cell* b) { move(a, b); }");
    cl_mem buffers[] = {filled_buffer(), filled_buffer()};
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[0]));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1]));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    // error[transfer-race]: reads memory that kernel 'k' (through 'a') writes
    OK(clEnqueueReadBuffer(new_queue(0), buffers[!faulty], CL_TRUE, 0, BYTES, results, NO_EVENTS));
}
