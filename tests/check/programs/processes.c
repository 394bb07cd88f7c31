// Scenarios for test_processes.py and test_trace.py, which know what to expect of them.
#include "../scenarios/scenario.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void fail_a_call(void) {
    clCreateBuffer(context, 0, 0, NULL, NULL);
}

SCENARIO(crash) {
    fail_a_call();
    *(volatile int*)8 = 0;
}

SCENARIO(wild_handle) {
    clFinish((cl_command_queue)8);
}

SCENARIO(leak_and_wait) {
    for (int frame = 0; frame < 120; ++frame) {
        clCreateBuffer(context, 0, BYTES, NULL, NULL);
        OK(clEnqueueBarrier(queue));
    }
    printf("%d\n", getpid());
    fflush(stdout);
    getchar();
}

SCENARIO(fork_and_exit) {
    fail_a_call();
    if (fork() == 0) {
        clFinish(NULL);
        _exit(0);
    }
    wait(NULL);
}

SCENARIO(close_all_files) {
    for (int file = 3; file < 1024; ++file) {
        close(file);
    }
    fail_a_call();
    exit(0);
}

// The same call at the same depth, from two places.
static void fail_for_one(void) {
    fail_a_call();
}

static void fail_for_another(void) {
    fail_a_call();
}

SCENARIO(two_paths) {
    for (int turn = 0; turn < 5; ++turn) {
        (turn % 2 == 0 ? fail_for_one : fail_for_another)();
    }
}

// Builds the source in the environment variable SOURCE.
SCENARIO(build) {
    const char* source = getenv("SOURCE");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, getenv("OPTIONS"), NULL, NULL);
    OK(clReleaseProgram(program));
}

SCENARIO(work_and_pause) {
    cl_mem buffer = empty_buffer();
    cl_kernel kernel = new_kernel("set", buffer);
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, numbers, NO_EVENTS));
    usleep(50000);
    for (int turn = 0; turn < 3; ++turn) {
        launch(queue, kernel, turn == 0 ? new_event() : NULL);
    }
    OK(clFinish(queue));
    OK(clEnqueueReadBuffer(new_queue(0), buffer, CL_TRUE, 0, BYTES / 2, results, NO_EVENTS));
    REQUIRE(results[0] == 7);
    if (faulty) {
        raise(SIGKILL);
    }
}
