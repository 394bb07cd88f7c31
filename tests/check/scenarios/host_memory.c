#include "scenario.h"

#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

SCENARIO(read_from_the_middle_of_a_block) {
    char* block = malloc(1 << 20);
    char* tail = block + (1 << 20) - BYTES + faulty;
    // error[host-overflow]: clEnqueueReadBuffer writes 1 byte past the end
    clEnqueueReadBuffer(queue, filled_buffer(), CL_TRUE, 0, BYTES, tail, NO_EVENTS);
    free(block);
}

SCENARIO(write_from_a_block_that_shrank) {
    int* block = realloc(calloc(COUNT, sizeof(int)), faulty ? BYTES - 4 : BYTES);
    // error[host-overflow]: clEnqueueWriteBuffer reads 4 bytes past the end
    OK(clEnqueueWriteBuffer(queue, empty_buffer(), CL_TRUE, 0, BYTES, block, NO_EVENTS));
    free(block);
}

SCENARIO(buffer_copied_from_a_short_block) {
    void* block = NULL;
    REQUIRE(posix_memalign(&block, 64, faulty ? COUNT : BYTES) == 0);
    // error[host-overflow]: clCreateBuffer reads 768 bytes past the end
    own(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, block, NULL));
    free(block);
}

SCENARIO(last_row_needs_no_padding) {
    const size_t pitch = 64;
    char* block = malloc((SIDE - 1) * pitch + SIDE * 4 - faulty);
    cl_mem image = new_image();
    OK(clEnqueueFillImage(queue, image, numbers, zeros, square, NO_EVENTS));
    // error[host-overflow]: clEnqueueReadImage writes 1 byte past the end
    clEnqueueReadImage(queue, image, CL_TRUE, zeros, square, pitch, 0, block, NO_EVENTS);
    free(block);
}

SCENARIO(address_reused_by_a_larger_block) {
    cl_mem buffer = filled_buffer();
    for (size_t size = 8; size <= BYTES; size += 4) {
        void* block = malloc(size);
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, block, NO_EVENTS));
        free(block);
    }
}

SCENARIO(block_freed_under_a_read) {
    int* block = malloc(BYTES);
    cl_event* done = new_event();
    OK(clEnqueueReadBuffer(queue, filled_buffer(), CL_FALSE, 0, BYTES, block, 0, NULL, done));
    OK(clFlush(queue));
    for (cl_int status = CL_QUEUED; !faulty && status != CL_COMPLETE;) {
        OK(clGetEventInfo(*done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    }
    // error[transfer-race]: host memory is freed while clEnqueueReadBuffer may still write it
    free(block);
}

SCENARIO(block_grown_under_a_write) {
    int* block = memcpy(malloc(BYTES), numbers, BYTES);
    cl_mem buffer = empty_buffer();
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, block, NO_EVENTS));
    if (!faulty) {
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, results, NO_EVENTS));
    }
    // error[transfer-race]: host memory is freed while clEnqueueWriteBuffer may still read it
    block = realloc(block, 100 * BYTES);
    REQUIRE(block[COUNT - 1] == COUNT - 1);
    free(block);
}

SCENARIO(pages_unmapped_under_a_write) {
    void* pages = mmap(NULL, BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    OK(clEnqueueWriteBuffer(queue, empty_buffer(), !faulty, 0, BYTES, pages, NO_EVENTS));
    // error[transfer-race]: host memory is freed
    munmap(pages, BYTES);
}

SCENARIO(staging_array_reused_too_early) {
    cl_mem buffer = empty_buffer();
    int staging[2];
    for (int turn = 0; turn < 2; ++turn) {
        int* value = faulty ? staging : staging + turn;
        *value = turn;
        // error[transfer-race]: host memory was changed while a non-blocking clEnqueueWriteBuffer
        OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 4 * turn, 4, value, NO_EVENTS));
    }
    OK(clFinish(queue));
}

SCENARIO(one_array_goes_up_and_comes_back) {
    cl_mem buffer = empty_buffer();
    cl_kernel kernel = new_kernel("add", buffer);
    OK(clSetKernelArg(kernel, 1, sizeof(int), &numbers[5]));
    for (int turn = 0; turn < 3; ++turn) {
        OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, results, NO_EVENTS));
        launch(queue, kernel, NULL);
        OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, results, NO_EVENTS));
    }
    OK(clFinish(queue));
}

SCENARIO(data_is_made_before_the_gate_opens) {
    cl_event* gate = new_event();
    *gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueWriteBuffer(queue, empty_buffer(), CL_FALSE, 0, BYTES, results, 1, gate, NULL));
    results[0] = 1;
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
}

static sem_t block_is_freed;

static void CL_CALLBACK free_when_done(cl_event event, cl_int status, void* block) {
    free(block);
    sem_post(&block_is_freed);
}

SCENARIO(block_freed_in_the_callback) {
    sem_init(&block_is_freed, 0, 0);
    int* block = calloc(COUNT, sizeof(int));
    cl_event* done = new_event();
    OK(clEnqueueWriteBuffer(queue, empty_buffer(), CL_FALSE, 0, BYTES, block, 0, NULL, done));
    OK(clSetEventCallback(*done, CL_COMPLETE, free_when_done, block));
    OK(clFlush(queue));
    sem_wait(&block_is_freed);
}

static void CL_CALLBACK free_when_deleted(cl_mem buffer, void* block) {
    free(block);
    sem_post(&block_is_freed);
}

SCENARIO(buffers_own_memory_freed_under_a_launch) {
    sem_init(&block_is_freed, 0, 0);
    int* block = aligned_alloc(128, BYTES);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, block, NULL);
    launch(queue, new_kernel("set", buffer), NULL);
    if (faulty) {
        // error[transfer-race]: CL_MEM_USE_HOST_PTR buffer is freed while kernel 'set' (through 'data') may
        // still write
        free(block);
        block = NULL;
    }
    OK(clSetMemObjectDestructorCallback(buffer, free_when_deleted, block));
    OK(clReleaseMemObject(buffer));
    OK(clFlush(queue));
    sem_wait(&block_is_freed);
}

SCENARIO(buffer_used_after_its_memory_was_freed) {
    int* block = calloc(COUNT, sizeof(int));
    cl_mem buffer =
        own(clCreateBuffer(context, faulty ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, BYTES, block, NULL));
    free(block);
    // error[transfer-race]: uses a CL_MEM_USE_HOST_PTR buffer whose host memory was freed
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, results, NO_EVENTS));
}

SCENARIO(svm_freed_under_a_fill) {
    void* memory = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    OK(clEnqueueSVMMemFill(queue, memory, numbers, 4, BYTES, NO_EVENTS));
    if (faulty) {
        OK(clFlush(queue));
        usleep(300000); // no wait, but the fill should win the race
        // error[transfer-race]: an SVM allocation is freed while clEnqueueSVMMemFill may still write it
        clSVMFree(context, memory);
    } else {
        OK(clEnqueueSVMFree(queue, 1, &memory, NULL, NULL, NO_EVENTS));
    }
}

SCENARIO(image_copied_from_a_short_block) {
    const size_t pitch = 256;
    void* block = calloc((SIDE - 1) * pitch + SIDE * 16 - faulty, 1);
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, SIDE, SIDE, .image_row_pitch = pitch};
    // error[host-overflow]: clCreateImage uses 1 byte past the end
    own(clCreateImage(context, CL_MEM_USE_HOST_PTR, &format, &shape, block, NULL));
}

SCENARIO(volume_copied_from_one_slice) {
    void* block = calloc(SIDE * SIDE * 4, faulty ? 1 : 2);
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    // error[host-overflow]: clCreateImage3D reads 256 bytes past the end
    own(clCreateImage3D(context, CL_MEM_COPY_HOST_PTR, &format, SIDE, SIDE, 2, 0, 0, block, NULL));
    free(block);
}

static cl_mem buffer_over(int* memory, size_t bytes) {
    return own(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, memory, NULL));
}

SCENARIO(two_outputs_over_one_array) {
    cl_kernel kernel = kernel_from("kernel void k(global int* a, global int* b) { a[0] = 1; b[1] = 2; }");
    cl_mem outputs[] = {buffer_over(results, BYTES), buffer_over(faulty ? results : numbers, BYTES)};
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &outputs[0]));
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &outputs[1]));
    // warning[transfer-race]: (through 'b') and kernel 'k' (through 'a') write two CL_MEM_USE_HOST_PTR
    // buffers
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
}

SCENARIO(parts_of_one_array_overlap) {
    cl_mem low = buffer_over(results, BYTES / 2 + 4 * faulty);
    OK(clEnqueueFillBuffer(queue, low, numbers, 4, 0, BYTES / 2 + 4 * faulty, NO_EVENTS));
    OK(clFinish(queue));
    // warning[transfer-race]: write two CL_MEM_USE_HOST_PTR buffers that lie over the same host memory
    OK(clEnqueueFillBuffer(queue, buffer_over(results + COUNT / 2, BYTES / 2), numbers, 4, 0, 4, NO_EVENTS));
}

SCENARIO(two_inputs_are_refreshed_from_their_array) {
    for (int turn = 0; turn < 2; ++turn) {
        cl_mem input = buffer_over(numbers, BYTES);
        // warning[transfer-race]: write two CL_MEM_USE_HOST_PTR buffers
        OK(clEnqueueWriteBuffer(queue, input, CL_TRUE, 4, 8, faulty ? results : numbers + 1, NO_EVENTS));
    }
}

SCENARIO(input_and_output_over_one_array) {
    cl_kernel kernel = new_kernel("peek", buffer_over(numbers, BYTES));
    cl_mem input = buffer_over(numbers, BYTES);
    OK(clSetKernelArg(kernel, 1, sizeof input, &input));
    launch(queue, kernel, NULL);
}

SCENARIO(array_gets_a_new_buffer_for_each_step) {
    for (int step = 0; step < 3; ++step) {
        cl_mem buffer = buffer_over(results, BYTES);
        launch(queue, new_kernel("set", buffer), NULL);
        void* pointer = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
        OK(clEnqueueUnmapMemObject(queue, buffer, pointer, NO_EVENTS));
    }
}

SCENARIO(array_is_freed_once_it_was_read) {
    int* block = calloc(COUNT, sizeof(int));
    cl_mem buffer = buffer_over(block, BYTES);
    launch(queue, new_kernel("set", buffer), NULL);
    void* pointer = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);
    OK(clEnqueueUnmapMemObject(queue, buffer, pointer, NO_EVENTS));
    free(block);
}
