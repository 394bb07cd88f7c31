// Scenarios for test_coverage.py, which knows what to expect of them. They run with checks inside kernels.
#include "../scenarios/scenario.h"

#include <CL/cl_ext.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static const char* overruns = "kernel void k(global int* out) { out[get_global_id(0) + 1] = 1; }";

static cl_kernel on_buffer(cl_kernel kernel, cl_mem buffer) {
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    return kernel;
}

static void run(cl_kernel kernel) {
    launch(queue, kernel, NULL);
    OK(clFinish(queue));
}

// Ends in the way that the variable ENDING names, and waits first unless it is faulty.
SCENARIO(ending) {
    run(new_kernel("count", filled_buffer()));
    launch(queue, new_kernel("set", filled_buffer()), NULL);
    OK(faulty ? CL_SUCCESS : clFinish(queue));
    const char* ending = getenv("ENDING");
    if (strcmp(ending, "exec") == 0) {
        execlp("true", "true", NULL);
    } else if (strcmp(ending, "kill") == 0) {
        raise(SIGKILL);
    }
    _exit(0);
}

SCENARIO(two_kernels) {
    run(new_kernel("set", filled_buffer()));
    run(on_buffer(kernel_from(overruns),
                  own(clCreateBuffer(context, 0, faulty ? BYTES : 2 * BYTES, NULL, NULL))));
}

SCENARIO(one_name_for_all) {
    cl_mem buffer = own(clCreateBuffer(context, 0, 2 * BYTES, NULL, NULL));
    run(on_buffer(kernel_from(overruns), buffer));
    run(on_buffer(kernel_from(overruns), buffer));
    run(on_buffer(kernel_from("kernel void k(global int* out) { out[get_global_id(0)] = 2; }"), buffer));
}

static void run_at_depths(cl_kernel kernel, int depth) {
    if (depth < 5) {
        run_at_depths(kernel, depth + 1);
    }
    if (depth > 3) {
        run(kernel);
    }
}

static void first_test(cl_kernel kernel) {
    run_at_depths(kernel, 0);
}

static void second_test(cl_kernel kernel) {
    run_at_depths(kernel, 0);
}

SCENARIO(two_tests_share_a_helper) {
    cl_kernel kernel = on_buffer(kernel_from(overruns), filled_buffer());
    first_test(kernel);
    second_test(kernel);
}

// Builds a source that includes k.h, unless the file "binary" exists, and else leaves that file.
SCENARIO(cached_binary) {
    static unsigned char binary[1 << 22];
    const unsigned char* start = binary;
    size_t size = read(open("binary", O_RDONLY), binary, sizeof binary);
    const bool is_cached = size < sizeof binary;
    const char* source = "#include \"k.h\"\n";
    cl_program program = is_cached ? clCreateProgramWithBinary(context, 1, &device, &size, &start, NULL, NULL)
                                   : clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, "-I .", NULL, NULL));
    if (!is_cached) {
        OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
        OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, NULL));
        REQUIRE(write(creat("binary", 0600), binary, size) == (ssize_t)size);
    }
    cl_kernel kernel =
        on_buffer(clCreateKernel(program, "k", NULL), own(clCreateBuffer(context, 0, 2 * BYTES, NULL, NULL)));
    run(kernel);
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
}

SCENARIO(struct_argument) {
    cl_kernel kernel = kernel_from("struct Pair { int a, b; }; kernel void k(struct Pair pair) {}");
    OK(clSetKernelArg(kernel, 0, 8, numbers));
    run(kernel);
}

// The host writes the first half of each row, and a kernel reads the first or the second.
SCENARIO(many_rows) {
    enum { ROWS = 5000 };
    static int values[ROWS];
    cl_mem rows = own(clCreateBuffer(context, 0, 8 * ROWS, NULL, NULL));
    OK(clEnqueueWriteBufferRect(queue, rows, CL_TRUE, zeros, zeros, (size_t[]){4, ROWS, 1}, 8, 0, 4, 0,
                                values, NO_EVENTS));
    cl_kernel kernel =
        on_buffer(kernel_from("kernel void k(global int* in, global int* out, int column) {\n"
                              "    out[get_global_id(0)] = in[2 * get_global_id(0) + column] > 0 ? 3 : 4;\n"
                              "}"),
                  rows);
    cl_mem out = own(clCreateBuffer(context, 0, 4 * ROWS, NULL, NULL));
    OK(clSetKernelArg(kernel, 1, sizeof out, &out));
    OK(clSetKernelArg(kernel, 2, sizeof(int), &numbers[faulty]));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){ROWS}, NULL, NO_EVENTS));
}

SCENARIO(behind_a_user_event) {
    cl_event* gate = new_event();
    *gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueBarrierWithWaitList(queue, 1, gate, NULL));
    cl_mem buffer = faulty ? empty_buffer() : filled_buffer();
    launch(queue, new_kernel("set", buffer), NULL);
    if (faulty) {
        OK(clEnqueueFillBuffer(new_queue(0), buffer, numbers, 4, 0, BYTES, NO_EVENTS));
    }
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
}

// The first launch is cancelled, and must not run. The second is faulty.
SCENARIO(cancelled) {
    cl_mem buffer = filled_buffer();
    cl_event* gate = new_event();
    *gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueNDRangeKernel(queue, new_kernel("set", buffer), 1, NULL, &all, NULL, 1, gate, new_event()));
    OK(clSetUserEventStatus(*gate, -1));
    OK(clFinish(queue));
    OK(clEnqueueReadBuffer(new_queue(0), buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS));
    REQUIRE(results[0] == 0);
    run(on_buffer(kernel_from(overruns), filled_buffer()));
}

SCENARIO(producer_and_consumer) {
    cl_mem between = empty_buffer();
    run(new_kernel("set", between));
    cl_kernel consumer = new_kernel("copy", empty_buffer());
    OK(clSetKernelArg(consumer, 1, sizeof between, &between));
    run(consumer);
}

static void do_nothing(void* unused) {}

// A kernel writes half of a buffer. What the variable STEP names then brings it to one that reads all of it.
SCENARIO(marks_get_lost) {
    cl_mem first = empty_buffer();
    cl_mem second = empty_buffer();
    OK(clEnqueueNDRangeKernel(queue, new_kernel("set", first), 1, NULL, (size_t[]){COUNT / 2}, NULL,
                              NO_EVENTS));
    const char* step = getenv("STEP");
    if (strcmp(step, "rectangle") == 0) {
        OK(clEnqueueCopyBufferRect(queue, first, second, zeros, zeros, (size_t[]){32, 16, 1}, 64, 0, 64, 0,
                                   NO_EVENTS));
        first = second;
    } else if (strcmp(step, "native") == 0) {
        OK(clEnqueueNativeKernel(queue, do_nothing, NULL, 0, 0, NULL, NULL, NO_EVENTS));
    } else {
        cl_event* gate = new_event();
        *gate = clCreateUserEvent(context, NULL);
        OK(clEnqueueReadBuffer(queue, first, CL_FALSE, 0, 4, results, 1, gate, NULL));
        OK(clSetUserEventStatus(*gate, CL_COMPLETE));
    }
    cl_mem third = empty_buffer();
    OK(clEnqueueCopyBuffer(queue, first, third, 0, 0, BYTES, NO_EVENTS));
    cl_kernel consumer = new_kernel("copy", filled_buffer());
    OK(clSetKernelArg(consumer, 1, sizeof third, &third));
    run(consumer);
}

static sem_t launched;

static void CL_CALLBACK launch_next(cl_event event, cl_int status, void* kernel) {
    launch(queue, on_buffer(kernel, filled_buffer()), NULL);
    sem_post(&launched);
}

SCENARIO(first_use_in_a_callback) {
    sem_init(&launched, 0, 0);
    cl_kernel kernel = kernel_from("kernel void k(global int* out) { out[get_global_id(0)] = 2; }");
    cl_event* gate = new_event();
    cl_event* written = new_event();
    *gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueWriteBuffer(queue, empty_buffer(), CL_FALSE, 0, BYTES, numbers, 1, gate, written));
    OK(clSetEventCallback(*written, CL_COMPLETE, launch_next, kernel));
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
    OK(clFlush(queue));
    sem_wait(&launched);
}

SCENARIO(one_of_three_crashes) {
    cl_event* gate = new_event();
    *gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueBarrierWithWaitList(queue, 1, gate, NULL));
    launch(queue, new_kernel("set", filled_buffer()), NULL);
    launch(queue, on_buffer(kernel_from("kernel void k(global int* out) { __builtin_trap(); }"), NULL), NULL);
    launch(queue, new_kernel("count", filled_buffer()), NULL);
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
}

// Like Python, it does not let Ctrl-C end a wait.
SCENARIO(deaf_to_interrupts) {
    signal(SIGINT, SIG_IGN);
    cl_kernel kernel = kernel_from("kernel void k(volatile global int* flag) { while (flag[1]) {} }");
    OK(clEnqueueTask(queue, on_buffer(kernel, filled_buffer()), NO_EVENTS));
    OK(clFlush(queue));
    for (int turn = 0; turn < 50; ++turn) {
        sleep(1);
        kill(getppid(), SIGINT);
    }
    _exit(0);
}

static void* run_on_own_queue(void* kernel) {
    launch(new_queue(0), kernel, NULL);
    return NULL;
}

// On slow_compiler.c: this thread works while another waits for the compiler, and only then opens the gate.
SCENARIO(work_beside_a_build) {
    const char* gate = getenv("GATE");
    cl_mem buffer = filled_buffer();
    cl_kernel built = new_kernel("set", buffer);
    close(creat(gate, 0600));
    run(built);
    unlink(gate);
    pthread_t other;
    pthread_create(&other, NULL, run_on_own_queue, new_kernel("count", filled_buffer()));
    getchar();
    run(built);
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS));
    close(creat(gate, 0600));
    pthread_join(other, NULL);
}

// After many short launches, the faulty one never ends. Then it is stopped.
SCENARIO(stopped) {
    cl_kernel kernel = on_buffer(kernel_from("kernel void k(volatile global int* flag) { while (*flag) {} }"),
                                 filled_buffer());
    for (int turn = 0; turn < 40; ++turn) {
        OK(clEnqueueTask(queue, kernel, NO_EVENTS));
        OK(clFinish(queue));
    }
    on_buffer(kernel, own(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, &numbers[faulty], NULL)));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS)); // the last launch
    OK(clFlush(queue));
    sleep(3);
    raise(SIGTERM);
}

SCENARIO(gives_up) {
    cl_mem buffer = filled_buffer();
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES + 1, results, NO_EVENTS);
    if (!faulty) {
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, results, NO_EVENTS));
    }
    OK(clReleaseMemObject(buffer));
    exit(1);
}

SCENARIO(gives_up_on_a_format) {
    const cl_image_format format = {CL_RGB, CL_UNORM_INT_101010};
    REQUIRE(own(clCreateImage2D(context, 0, &format, SIDE, SIDE, 0, NULL, NULL)) != NULL);
}

SCENARIO(last_release_fails) {
    clReleaseMemObject(NULL);
    exit(0);
}

#define EXTENSION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

SCENARIO(unified_memory) {
    if (EXTENSION(clSharedMemAllocINTEL) == NULL) {
        puts("absent");
        return;
    }
    int* memory = EXTENSION(clSharedMemAllocINTEL)(context, device, NULL, BYTES + 8 - 4 * faulty, 0, NULL);
    cl_kernel kernel = kernel_from(overruns);
    OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, memory + 1));
    run(kernel);
    REQUIRE(memory[COUNT] == 1);
    OK(EXTENSION(clMemFreeINTEL)(context, memory));
}
