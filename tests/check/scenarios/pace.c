#include "scenario.h"

SCENARIO(flush_is_no_wait) {
    cl_mem buffer = empty_buffer();
    for (int turn = 1; turn <= 11000; ++turn) {
        // warning[queue-backlog]: more than 10,000 commands
        OK(clEnqueueFillBuffer(queue, buffer, numbers, 4, 0, 4, NO_EVENTS));
        if (turn % 1000 == 0) {
            OK(faulty ? clFlush(queue) : clFinish(queue));
        }
    }
}

SCENARIO(wait_through_another_queue) {
    cl_mem buffer = empty_buffer();
    cl_command_queue other = new_queue(0);
    for (int turn = 1; turn <= 11000; ++turn) {
        cl_event event = NULL;
        OK(clEnqueueFillBuffer(queue, buffer, numbers, 4, 0, 4, 0, NULL, &event));
        if (turn % 1000 == 0) {
            OK(clFlush(queue));
            OK(clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, 4, results, 1, &event, NULL));
        }
        OK(clReleaseEvent(event));
    }
}

SCENARIO(loop_of_tasks) {
    cl_kernel kernel = new_kernel("count", filled_buffer());
    for (int turn = 0; turn < (faulty ? 150 : 20); ++turn) {
        // note[tiny-launch]: kernel 'count' is launched in a loop with a single work-item
        OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    }
}

SCENARIO(one_task_ends_each_step) {
    cl_kernel kernel = new_kernel("count", filled_buffer());
    for (int turn = 0; turn < 150; ++turn) {
        launch(queue, kernel, NULL);
        OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    }
}

SCENARIO(groups_of_one) {
    const size_t local = faulty ? 1 : COUNT;
    // note[tiny-launch]: kernel 'count' runs in work-groups of one work-item
    OK(clEnqueueNDRangeKernel(queue, new_kernel("count", filled_buffer()), 1, NULL, &all, &local, NO_EVENTS));
}

static void use_and_release(size_t bytes) {
    cl_mem temporary = clCreateBuffer(context, 0, bytes, NULL, NULL);
    // warning[queue-backlog]: commands that nothing has waited for hold 260.00 MiB in 65 buffers that were
    // released
    OK(clEnqueueFillBuffer(queue, temporary, numbers, 4, 0, 4, NO_EVENTS));
    OK(clReleaseMemObject(temporary));
}

SCENARIO(temporaries_pile_up) {
    for (int turn = 1; turn <= 80; ++turn) {
        use_and_release(4 << 20);
        if (turn % 40 == 0) {
            OK(faulty ? clFlush(queue) : clFinish(queue));
        }
    }
}

SCENARIO(temporaries_outlive_their_release_in_a_part) {
    const cl_buffer_region region = {0, 64};
    for (int turn = 0; turn < 40; ++turn) {
        cl_mem whole = clCreateBuffer(context, 0, 8 << 20, NULL, NULL);
        cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        OK(clReleaseMemObject(whole));
        // warning[queue-backlog]: hold 264.00 MiB in 33 buffers
        OK(clEnqueueFillBuffer(queue, part, numbers, 4, 0, 4, NO_EVENTS));
        OK(clReleaseMemObject(part));
        OK(faulty ? CL_SUCCESS : clFinish(queue));
    }
}

SCENARIO(a_few_large_temporaries) {
    for (int turn = 0; turn < 5; ++turn) {
        use_and_release(64 << 20);
    }
}
