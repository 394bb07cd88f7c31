#include "fixture.hpp"

namespace cleat::test {

using ErrorKinds = OnDevice;

TEST_F(ErrorKinds, TellAMistakeFromALimit) {
    const Kernel increment = basic_kernel(queue, "increment");
    const auto counter = queue.upload(std::array{0});
    const std::size_t too_many = 2 * queue.device().info().max_group_size;
    EXPECT_THAT([&] { queue.run(increment, 1, 1.0F); }, fails_as(ErrorKind::usage, "pass a Buffer"));
    EXPECT_THAT([&] { Program(queue, "nonsense"); }, fails_as(ErrorKind::usage, "does not build"));
    EXPECT_THAT([&] { queue.run(increment, Grid{too_many}.in_groups_of(too_many), counter); },
                fails_as(ErrorKind::device, "group size"));
    EXPECT_THAT([&] { Buffer<int>(queue, 1ULL << 50); }, fails_as(ErrorKind::memory, "cannot allocate"));
    EXPECT_THAT([&] { Program::from_file(queue, "absent.cl"); }, fails_as(ErrorKind::system, "absent.cl"));
}

TEST_F(ErrorKinds, FollowTheDriversStatus) {
    for (const auto& [status, kind] : {std::pair{CL_INVALID_ARG_SIZE, ErrorKind::usage},
                                       {CL_INVALID_COMMAND_QUEUE, ErrorKind::device},
                                       {CL_INVALID_WORK_GROUP_SIZE, ErrorKind::device},
                                       {CL_OUT_OF_RESOURCES, ErrorKind::device},
                                       {CL_INVALID_BUFFER_SIZE, ErrorKind::memory},
                                       {CL_MEM_OBJECT_ALLOCATION_FAILURE, ErrorKind::memory},
                                       {CL_OUT_OF_HOST_MEMORY, ErrorKind::memory}}) {
        EXPECT_THAT([failed = status] { detail::check(failed, "go on"); }, fails_as(kind, "cannot go on"))
            << status;
    }
}

} // namespace cleat::test
