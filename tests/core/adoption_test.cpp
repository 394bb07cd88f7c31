#include "fixture.hpp"

namespace cleat::test {

/// What a program that uses the C API has before it meets cleat.
class Adoption : public testing::Test {
public:
    detail::Owned<cl_command_queue> raw_queue(cl_command_queue_properties properties = 0) const {
        return detail::Owned<cl_command_queue>{
            clCreateCommandQueue(context.get(), device, properties, nullptr)};
    }

    cl_device_id device = Device::best().native();
    detail::Owned<cl_context> context{clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr)};
};

TEST_F(Adoption, SharesRawHandlesAndOutlivesThem) {
    const Queue queue{raw_queue().get()};
    EXPECT_EQ(queue.context().native(), context.get());

    std::array values{1, 2, 3};
    detail::Owned<cl_mem> memory{
        clCreateBuffer(context.get(), CL_MEM_COPY_HOST_PTR, sizeof values, values.data(), nullptr)};
    const auto buffer = Buffer<int>::adopt(queue, memory.get());
    EXPECT_THAT([&] { Buffer<double>::adopt(queue, memory.get()); }, fails_with("not whole elements"));
    memory.reset();

    const char* source = "__kernel void twice(__global int* values) { values[get_global_id(0)] *= 2; }";
    detail::Owned<cl_program> program{clCreateProgramWithSource(context.get(), 1, &source, nullptr, nullptr)};
    ASSERT_EQ(clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr), CL_SUCCESS);
    const Kernel from_program = Program{queue, program.get()}.kernel("twice");
    const Kernel from_kernel{queue,
                             detail::Owned<cl_kernel>{clCreateKernel(program.get(), "twice", nullptr)}.get()};
    program.reset();

    queue.run(from_program, 3, buffer);
    queue.run(from_kernel, 3, buffer.native());
    EXPECT_THAT(queue.download(buffer), ElementsAre(4, 8, 12));
    EXPECT_THAT([&] { queue.run(from_kernel, 3); }, fails_with("takes 1 argument"));
    EXPECT_THAT([&] { queue.run_sliced({}, from_kernel, 3, buffer); }, fails_with("adopted"));
}

TEST_F(Adoption, RefusesAnOutOfOrderQueue) {
    const auto unordered = raw_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (!unordered) {
        GTEST_SKIP() << "this driver has no out-of-order queues";
    }
    EXPECT_THAT([&] { const Queue queue{unordered.get()}; }, fails_with("out-of-order"));
}

} // namespace cleat::test
