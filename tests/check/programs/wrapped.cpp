// OpenCL behind C++ classes, with objects that global destructors release. Any argument adds a fault.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <vector>

template <typename Handle, auto Release>
using Owner =
    std::unique_ptr<std::remove_pointer_t<Handle>, decltype([](Handle handle) { Release(handle); })>;

static Owner<cl_context, clReleaseContext> context;
static Owner<cl_command_queue, clReleaseCommandQueue> queue;
static Owner<cl_mem, clReleaseMemObject> buffer;

namespace demo {

[[gnu::always_inline]] inline void upload(bool blocking) {
    const std::vector<int> values(256);
    clEnqueueWriteBuffer(queue.get(), buffer.get(), blocking, 0, 1024, values.data(), 0, nullptr, nullptr);
} // the vector ends here

} // namespace demo

int main(int argc, char** /*argv*/) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    context.reset(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr));
    queue.reset(clCreateCommandQueue(context.get(), device, 0, nullptr));
    buffer.reset(clCreateBuffer(context.get(), 0, 1024, nullptr, nullptr));
    demo::upload(argc == 1);
    return clFinish(queue.get());
}
