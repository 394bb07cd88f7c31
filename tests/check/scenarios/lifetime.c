#include "scenario.h"

#include <pthread.h>
#include <semaphore.h>

SCENARIO(retain_without_release) {
    // warning[leak]: 1 buffer (64 bytes) was never released
    cl_mem buffer = own(clCreateBuffer(context, 0, 64, NULL, NULL));
    OK(clRetainMemObject(buffer));
    if (!faulty) {
        OK(clReleaseMemObject(buffer));
    }
}

SCENARIO(kernel_created_for_every_launch) {
    cl_mem buffer = empty_buffer();
    for (int turn = 0; turn < 20; ++turn) {
        // error[leak]: 20 kernels were created in a loop
        cl_kernel kernel = clCreateKernel(kernels(), "set", NULL);
        OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
        launch(queue, kernel, NULL);
        if (!faulty) {
            OK(clReleaseKernel(kernel));
        }
    }
}

SCENARIO(only_the_last_event_is_released) {
    cl_event event = NULL;
    for (int turn = 0; turn < 30; ++turn) {
        if (!faulty && event != NULL) {
            OK(clReleaseEvent(event));
        }
        // error[leak]: 29 events were created in a loop
        OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    }
    OK(clReleaseEvent(event));
}

SCENARIO(table_made_once_is_no_growth) {
    for (int index = 0; index < 50; ++index) {
        // warning[leak]: 50 SVM allocations (3,200 bytes) were never released
        void* entry = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
        if (!faulty) {
            OK(clEnqueueSVMFree(queue, 1, &entry, NULL, NULL, NO_EVENTS));
        }
    }
}

SCENARIO(events_kept_until_the_end) {
    cl_event events[500];
    for (int index = 0; index < 500; ++index) {
        OK(clEnqueueMarker(queue, &events[index]));
    }
    OK(clWaitForEvents(500, events));
    for (int index = 0; index < 500; ++index) {
        OK(clReleaseEvent(events[index]));
    }
}

SCENARIO(all_kernels_and_a_clone) {
    cl_kernel created[16];
    cl_uint count = 0;
    OK(clCreateKernelsInProgram(kernels(), 16, created, &count));
    // warning[leak]: 1 kernel was never released
    created[count] = clCloneKernel(created[0], NULL);
    for (cl_uint index = 0; index < count + !faulty; ++index) {
        OK(clReleaseKernel(created[index]));
    }
}

SCENARIO(argument_released_before_the_launch) {
    cl_mem buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    cl_kernel kernel = new_kernel("set", buffer);
    if (faulty) {
        OK(clReleaseMemObject(buffer));
    }
    // error[use-after-release]: kernel 'set' is launched with a buffer for 'data' (parameter 0) that was
    // released
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &all, NULL, NO_EVENTS) == CL_SUCCESS) {
        OK(clReleaseMemObject(buffer));
    }
}

SCENARIO(released_buffer_is_set_as_argument) {
    cl_kernel kernel = new_kernel("set", NULL);
    cl_mem buffer = empty_buffer();
    if (faulty) {
        buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
        OK(clReleaseMemObject(buffer));
    }
    // error[use-after-release]: clSetKernelArg uses a buffer that was released
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
}

SCENARIO(released_event_in_a_wait_list) {
    cl_event event = NULL;
    OK(clEnqueueMarker(queue, &event));
    if (!faulty) {
        OK(clRetainEvent(event));
    }
    OK(clReleaseEvent(event));
    // error[use-after-release]: clEnqueueBarrierWithWaitList uses an event that was released
    if (clEnqueueBarrierWithWaitList(queue, 1, &event, NULL) == CL_SUCCESS) {
        OK(clReleaseEvent(event));
    }
}

// Intel's runtime forgets a handle at the program's last release, although the object lives on.
static bool knows_released_handles(void) {
    char vendor[200] = "";
    OK(clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof vendor, vendor, NULL));
    return strstr(vendor, "Intel") == NULL;
}

SCENARIO(program_released_twice_under_its_kernel) {
    cl_kernel kernel = kernel_from("kernel void k(int unused) {}");
    cl_program program = NULL;
    OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    if (faulty) {
        // error[use-after-release]: clReleaseProgram releases a program a second time
        REQUIRE(clReleaseProgram(program) == CL_INVALID_PROGRAM);
    }
    if (knows_released_handles()) {
        OK(clRetainProgram(program));
        OK(clReleaseProgram(program));
    }
}

SCENARIO(svm_freed_twice) {
    void* memory = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    for (int turn = 0; turn <= faulty; ++turn) {
        // error[use-after-release]: clSVMFree releases an SVM allocation a second time
        clSVMFree(context, memory);
    }
}

SCENARIO(sub_buffer_outlives_its_buffer) {
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, numbers, NULL);
    cl_mem half = sub_buffer(buffer, 0, BYTES / 2);
    OK(clReleaseMemObject(buffer));
    OK(clEnqueueReadBuffer(queue, half, CL_TRUE, 0, BYTES / 2, results, NO_EVENTS));
}

static sem_t called_back;

static void CL_CALLBACK query_event(cl_event event, cl_int status, void* releases) {
    if (knows_released_handles()) {
        OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    }
    if (releases != NULL) {
        // error[use-after-release]: clReleaseEvent releases an event a second time
        clReleaseEvent(event);
    }
    sem_post(&called_back);
}

SCENARIO(callback_gets_a_released_event) {
    sem_init(&called_back, 0, 0);
    cl_event* gate = new_event();
    *gate = clCreateUserEvent(context, NULL);
    cl_event event = NULL;
    OK(clEnqueueMarkerWithWaitList(queue, 1, gate, &event));
    OK(clSetEventCallback(event, CL_COMPLETE, query_event, faulty ? &event : NULL));
    OK(clReleaseEvent(event));
    OK(clSetUserEventStatus(*gate, CL_COMPLETE));
    OK(clFlush(queue));
    sem_wait(&called_back);
}

static void* churn(void* leaks) {
    cl_command_queue mine = clCreateCommandQueue(context, device, 0, NULL);
    for (int turn = 0; turn < 200; ++turn) {
        int* block = calloc(COUNT, sizeof(int));
        cl_event event = NULL;
        // error[leak]: 200 buffers (200.00 KiB) were created in a loop
        cl_mem buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
        OK(clEnqueueWriteBuffer(mine, buffer, CL_FALSE, 0, BYTES, block, 0, NULL, &event));
        OK(clEnqueueReadBuffer(mine, buffer, CL_TRUE, 0, BYTES, block, 1, &event, NULL));
        OK(clReleaseEvent(event));
        if (leaks == NULL) {
            OK(clReleaseMemObject(buffer));
        }
        free(block);
    }
    OK(clReleaseCommandQueue(mine));
    return NULL;
}

SCENARIO(threads_reuse_handles) {
    pthread_t threads[4];
    for (int index = 0; index < 4; ++index) {
        pthread_create(&threads[index], NULL, churn, faulty && index == 2 ? threads : NULL);
    }
    for (int index = 0; index < 4; ++index) {
        pthread_join(threads[index], NULL);
    }
}

static void CL_CALLBACK create_kernel_when_built(cl_program program, void* kernel) {
    // warning[leak]: 1 kernel was never released
    *(cl_kernel*)kernel = clCreateKernel(program, "nothing", NULL);
    sem_post(&called_back);
}

SCENARIO(kernel_created_in_a_build_callback) {
    sem_init(&called_back, 0, 0);
    const char* source = "kernel void nothing() {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_kernel kernel = NULL;
    OK(clBuildProgram(program, 0, NULL, NULL, create_kernel_when_built, &kernel));
    sem_wait(&called_back);
    OK(clReleaseProgram(program));
    if (!faulty) {
        OK(clReleaseKernel(kernel));
    }
}
