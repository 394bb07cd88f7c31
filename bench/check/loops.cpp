// Launch-bound loops in plain OpenCL, for overhead.py: check_loops PATTERN TURNS
// Prints the microseconds of a turn, and the resident KiB after a tenth of the turns and after all.
#include "measure.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <fstream>
#include <string>
#include <unistd.h>

namespace cleat::bench {
namespace {

void succeed(cl_int status) {
    if (status != CL_SUCCESS) {
        throw std::runtime_error{fmt::format("OpenCL status {}", status)};
    }
}

long resident_kib() {
    long pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE) / 1024;
}

class Loops {
public:
    explicit Loops(cl_device_id device) {
        const char* source =
            "kernel void advance(global int* data, int by) { data[get_global_id(0)] += by; }";
        context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue_ = clCreateCommandQueue(context_, device, 0, nullptr);
        cl_program program = clCreateProgramWithSource(context_, 1, &source, nullptr, nullptr);
        succeed(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
        kernel_ = clCreateKernel(program, "advance", nullptr);
        succeed(clReleaseProgram(program));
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
                succeed(clReleaseEvent(event));
            }
            if (allocates) {
                succeed(clEnqueueReadBuffer(queue_, buffer, CL_TRUE, 0, sizeof values_, values_.data(), 0,
                                            nullptr, nullptr));
                succeed(clReleaseMemObject(buffer));
            }
            if (waits || turn % 1000 == 0 || turn == turns) {
                succeed(clFinish(queue_));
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
        succeed(clSetKernelArg(kernel_, 0, sizeof(cl_mem), &buffer));
        succeed(clSetKernelArg(kernel_, 1, sizeof by, &by));
        succeed(clEnqueueNDRangeKernel(queue_, kernel_, 1, nullptr, &items, &items, 0, nullptr, event));
    }

    std::array<cl_int, 64> values_{};
    cl_context context_;
    cl_command_queue queue_;
    cl_kernel kernel_;
    cl_mem data_;
};

} // namespace

void run(const Queue& queue, const Arguments& arguments) {
    if (arguments.size() != 2) {
        throw std::invalid_argument{"usage: check_loops launch|event|wait|frame TURNS"};
    }
    const long turns = std::stol(arguments[1]);
    Loops loops{queue.device().native()};
    loops.run(arguments[0], turns / 10);
    const long early = resident_kib();
    const double seconds = seconds_of([&] { loops.run(arguments[0], turns); });
    fmt::print("{} {} {}\n", 1e6 * seconds / static_cast<double>(turns), early, resident_kib());
}

} // namespace cleat::bench
