#include "fixture.hpp"

namespace cleat::test {

class ListedArguments : public OnDevice {
public:
    static constexpr DataType one_float = DataType::of(ElementType::float32);

    const Kernel shift = Program{queue, R"(
        typedef float real;
        __kernel __attribute__((reqd_work_group_size(2, 1, 1)))
        void shift(__global const real* from, __global float* to, __local float* tile, short by) {
            tile[get_local_id(0)] = from[get_global_id(0)];
            to[get_global_id(0)] = tile[get_local_id(0)] + by;
        })"}
                             .kernel("shift");
    const Buffer<float> to{queue, 2};
};

TEST_F(ListedArguments, HaveAPublicSignature) {
    const std::vector<Parameter>& parameters = shift.signature().parameters;
    EXPECT_EQ(describe(shift.signature()),
              "shift(__global const real* from, __global float* to, __local float* tile, short by)");
    EXPECT_EQ(parameters.at(0).type, one_float);
    EXPECT_TRUE(parameters.at(0).is_const);
    EXPECT_EQ(parameters.at(2).space, Space::local);
    EXPECT_EQ(parameters.at(3).type, DataType::of(ElementType::int16));
    EXPECT_EQ(shift.required_group(), (Grid::Shape{2, 1, 1}));
    EXPECT_FALSE(Program(queue, "__kernel void idle(int n) {}").kernel("idle").required_group());
}

TEST_F(ListedArguments, KeepWhatTheyWereGiven) {
    ArgumentList arguments;
    std::array by{std::int64_t{10}};
    arguments.add_buffer(one_float, queue.upload(std::array{1.0F, 2.0F}).as<const std::byte>())
        .add_buffer(one_float, to.as<std::byte>())
        .add_local(one_float, 2)
        .add_value(DataType::of(ElementType::int64), std::as_bytes(std::span{by}));
    by = {0};
    const ArgumentList copy = std::exchange(arguments, {});
    queue.submit(shift, 2, copy).wait();
    EXPECT_THAT(queue.download(to), ElementsAre(11, 12));
    queue.run_sliced({}, shift, 2, arguments.add(to).add(to).add(Local<float>{2}).add(5));
    EXPECT_THAT(queue.download(to), ElementsAre(16, 17));
}

TEST_F(ListedArguments, AreCheckedLikeOthers) {
    const auto run_with = [&](const DataType& element, const auto& bytes, int by) {
        queue.run(shift, 2, ArgumentList{}.add(to).add_buffer(element, bytes).add(Local<float>{2}).add(by));
    };
    EXPECT_THAT([&] { run_with(DataType::of(ElementType::float64), to.as<std::byte>(), 1); },
                fails_with("'__global float* to'", "a buffer of double"));
    EXPECT_THAT([&] { run_with(one_float, to.as<const std::byte>(), 1); }, fails_with("may write"));
    EXPECT_THAT([&] { run_with(one_float, to.as<std::byte>(), 40'000); }, fails_with("cannot hold 40,000"));
    EXPECT_THAT([&] { queue.run(shift, 2, ArgumentList{}); }, fails_with("'from' is missing"));
}

TEST_F(ListedArguments, NeedBytesThatFitARealType) {
    ArgumentList arguments;
    EXPECT_THAT([&] { arguments.add_value(one_float, std::array<std::byte, 3>{}); },
                fails_with("float has 4 bytes", "given 3"));
    EXPECT_THAT([&] { arguments.add_buffer({.size = 3}, to.as<std::byte>()); },
                fails_with("not whole elements"));
    for (const DataType& type :
         {DataType{}, DataType::of(ElementType::int8, 5), DataType{ElementType::int64, 1, 4},
          DataType{static_cast<ElementType>(99), 1, 4}}) {
        EXPECT_THAT([&] { arguments.add_local(type, 1); }, fails_with("no such type"));
    }
}

} // namespace cleat::test
