// Launch-bound loops in plain OpenCL, for overhead.py: check_loops PATTERN TURNS
// Prints the microseconds of a turn, and the resident KiB after a tenth of the turns and after all.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <unistd.h>

namespace {

void require(cl_int status) {
    if (status != CL_SUCCESS) {
        std::fprintf(stderr, "OpenCL status %d\n", status);
        std::exit(1);
    }
}

long resident_kib() {
    long pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE) / 1024;
}

class Loops {
public:
    Loops() {
        cl_platform_id platform = nullptr;
        cl_device_id device = nullptr;
        const char* source =
            "kernel void advance(global int* data, int by) { data[get_global_id(0)] += by; }";
        require(clGetPlatformIDs(1, &platform, nullptr));
        require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
        context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue_ = clCreateCommandQueue(context_, device, 0, nullptr);
        cl_program program = clCreateProgramWithSource(context_, 1, &source, nullptr, nullptr);
        require(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
        kernel_ = clCreateKernel(program, "advance", nullptr);
        require(clReleaseProgram(program));
        data_ = new_buffer();
    }

    ~Loops() {
        clReleaseMemObject(data_);
        clReleaseKernel(kernel_);
        clReleaseCommandQueue(queue_);
        clReleaseContext(context_);
    }

    void run(const std::string& pattern, long turns) {
        const bool waits = pattern == "wait";
        const bool takes_event = pattern == "event";
        const bool allocates = pattern == "frame";
        for (long turn = 1; turn <= turns; ++turn) {
            cl_mem buffer = allocates ? new_buffer() : data_;
            cl_event event = nullptr;
            launch(buffer, takes_event ? &event : nullptr);
            if (takes_event) {
                require(clReleaseEvent(event));
            }
            if (allocates) {
                require(clEnqueueReadBuffer(queue_, buffer, CL_TRUE, 0, sizeof values_, values_.data(), 0,
                                            nullptr, nullptr));
                require(clReleaseMemObject(buffer));
            }
            if (waits || turn % 1000 == 0 || turn == turns) {
                require(clFinish(queue_));
            }
        }
    }

private:
    cl_mem new_buffer() {
        return clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, sizeof values_, values_.data(), nullptr);
    }

    void launch(cl_mem buffer, cl_event* event) {
        const cl_int by = 1;
        const std::size_t items = values_.size();
        require(clSetKernelArg(kernel_, 0, sizeof(cl_mem), &buffer));
        require(clSetKernelArg(kernel_, 1, sizeof by, &by));
        require(clEnqueueNDRangeKernel(queue_, kernel_, 1, nullptr, &items, &items, 0, nullptr, event));
    }

    std::array<cl_int, 64> values_{};
    cl_context context_;
    cl_command_queue queue_;
    cl_kernel kernel_;
    cl_mem data_;
};

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("usage: check_loops launch|event|wait|frame TURNS\n", stderr);
        return 2;
    }
    const long turns = std::atol(argv[2]);
    Loops loops;
    loops.run(argv[1], turns / 10);
    const long early = resident_kib();
    const auto start = std::chrono::steady_clock::now();
    loops.run(argv[1], turns);
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    std::printf("%f %ld %ld\n", time.count() / static_cast<double>(turns), early, resident_kib());
}
