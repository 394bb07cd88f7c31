#include "arguments.cl.hpp"
#include "fixture.hpp"

namespace cleat::test {

class Arguments : public OnDevice {
public:
    template <typename... Given>
    void run(std::string_view kernel, const Grid& grid, const Given&... given) const {
        queue.run(program.kernel(kernel), grid, given...);
    }

    const Program program{queue, kernels::arguments};
    const Buffer<float> floats = queue.upload(std::array{1.0F, 2.0F, 3.0F, 4.0F});
    const Buffer<int> ints = queue.upload(counting(4));
    const Buffer<std::int64_t> longs{queue, 3};
};

TEST_F(Arguments, AreCounted) {
    EXPECT_THAT([&] { run("scale", 4, floats); },
                fails_with("takes 2 arguments", "given 1", "'gain' is missing",
                           "scale(__global float* values, float gain)"));
    EXPECT_THAT([&] { run("scale", 4, floats, 1.0F, 1.0F); }, fails_with("takes 2 arguments", "given 3"));
    EXPECT_THAT([&] { run("scale", 0, floats); }, fails_with("'gain' is missing"));
}

TEST_F(Arguments, NeverConvertToOrFromFloatingPoint) {
    EXPECT_THAT([&] { run("scale", 4, floats, 2); },
                fails_with("'scale'", "parameter 2", "'float gain'", "type int"));
    EXPECT_THAT([&] { run("scale", 4, floats, 2.0); }, fails_with("'float gain'", "type double"));
    EXPECT_THAT([&] { run("store_integers", 1, longs, 1, 1.0F, 1); },
                fails_with("'uint count'", "type float"));
    run("scale", 4, floats, 2.0F);
    EXPECT_THAT(queue.download(floats), ElementsAre(2, 4, 6, 8));
}

TEST_F(Arguments, ConvertBetweenIntegersWhereTheValueFits) {
    run("store_integers", 1, longs, -128, std::size_t{UINT32_MAX}, std::int8_t{-1});
    EXPECT_THAT(queue.download(longs), ElementsAre(-128, UINT32_MAX, -1));
    EXPECT_THAT([&] { run("store_integers", 1, longs, -129, 0, 0); },
                fails_with("'char tiny'", "cannot hold -129"));
    EXPECT_THAT([&] { run("store_integers", 1, longs, 128, 0, 0); }, fails_with("cannot hold 128"));
    EXPECT_THAT([&] { run("store_integers", 1, longs, 0, -1, 0); },
                fails_with("'uint count'", "cannot hold -1"));
    EXPECT_THAT([&] { run("store_integers", 1, longs, 0, 1ULL << 32, 0); },
                fails_with("cannot hold 4,294,967,296"));
    EXPECT_THAT([&] { run("store_integers", 1, longs, 0, 0, 1ULL << 63); },
                fails_with("'long wide'", "cannot hold"));
}

TEST_F(Arguments, BuffersNeedThePointeesType) {
    EXPECT_THAT([&] { run("scale", 2, floats.as<double>(), 1.0F); },
                fails_with("'__global float* values'", "buffer of double"));
    EXPECT_THAT([&] { run("scale", 4, ints, 1.0F); }, fails_with("buffer of int"));
}

TEST_F(Arguments, NeedTheirAddressSpace) {
    EXPECT_THAT([&] { run("scale", 4, 1.0F, 1.0F); },
                fails_with("'__global float* values'", "pass a Buffer"));
    EXPECT_THAT([&] { run("scale", 4, Local<float>{4}, 1.0F); },
                fails_with("local memory of float", "pass a Buffer"));
    EXPECT_THAT([&] { run("scale", 4, floats, floats); }, fails_with("'float gain'", "pass a number"));
    EXPECT_THAT([&] { run("reverse", 4, ints, ints); }, fails_with("'__local int* tile'", "cleat::Local"));
}

TEST_F(Arguments, LocalMemoryIsTypedAndBounded) {
    const Grid grid = Grid{4}.in_groups_of(2);
    run("reverse", grid, ints, Local<int>{2});
    EXPECT_THAT(queue.download(ints), ElementsAre(1, 0, 3, 2));
    const std::uint64_t too_many = queue.device().info().local_memory / sizeof(int) + 1;
    EXPECT_THAT([&] { run("reverse", grid, ints, Local<int>{too_many}); },
                fails_with("tile", "of local memory"));
    EXPECT_THAT([&] { run("reverse", grid, ints, Local<int>{1ULL << 62}); },
                fails_with("tile", "of local memory"));
    EXPECT_THAT([&] { run("reverse", grid, ints, Local<int>{0}); }, fails_with("tile", "0 elements"));
    EXPECT_THAT([&] { run("reverse", grid, ints, Local<float>{2}); },
                fails_with("tile", "local memory of float"));
}

TEST(ConstantArguments, AreBounded) {
    const Queue queue{device_with([](DeviceInfo& info) { info.max_constant_buffer = 64; })};
    const Kernel look_up = Program{queue, kernels::arguments}.kernel("look_up");
    const auto table = queue.upload(counting(17));
    const Buffer<int> out{queue, 1};
    EXPECT_THAT([&] { queue.run(look_up, 1, table, out); },
                fails_with("'__constant int* table'", "68 bytes", "holds 64"));
    queue.run(look_up, 1, queue.upload(counting(16)), out);
    EXPECT_THAT(queue.download(out), ElementsAre(1));
}

TEST_F(Arguments, ConstViewsOnlyGoToConstParameters) {
    const View<const float> readable = floats;
    EXPECT_THAT([&] { run("scale", 4, readable, 1.0F); }, fails_with("values", "may write"));
}

TEST_F(Arguments, VectorsComeAsArraysOrOpenClTypes) {
    run("shift", 1, floats, std::array{1.0F, 1.0F, 1.0F, 1.0F});
    run("shift", 1, floats.as<cl_float4>(), cl_float4{{10, 20, 30, 40}});
    EXPECT_THAT(queue.download(floats), ElementsAre(12, 23, 34, 45));
    EXPECT_THAT([&] { run("shift", 1, floats, cl_int4{}); }, fails_with("'float4 by'", "type int4"));
    EXPECT_THAT([&] { run("shift", 1, floats.as<cl_float2>(), cl_float4{}); },
                fails_with("buffer of float2"));
}

TEST_F(Arguments, PackedTriplesAreNotFloat3) {
    const Buffer<std::array<float, 3>> packed{queue, 4};
    EXPECT_THAT([&] { run("flatten", 1, packed); }, fails_with("float3 takes 16 bytes"));
    EXPECT_THAT([&] { run("flatten", 1, floats); }, fails_with("float3 takes 16 bytes"));
    run("flatten", 1, floats.as<cl_float3>());
    EXPECT_EQ(queue.download(floats)[2], 0);
}

TEST_F(Arguments, TypedefsAreSeenThrough) {
    EXPECT_THAT([&] { run("halve", 4, floats, 2); },
                fails_with("'real divisor'", "type int", "use the type float"));
    EXPECT_THAT([&] { run("halve", 4, ints, 2.0F); }, fails_with("'__global real* values'", "buffer of int"));
    run("halve", 4, floats, 2.0F);
    EXPECT_THAT(queue.download(floats), ElementsAre(0.5, 1, 1.5, 2));
}

TEST_F(Arguments, StructsNeedTheDevicesSize) {
    struct Packed {
        std::array<float, 3> position;
        int kind;
    };
    struct Padded {
        cl_float3 position;
        int kind;
    };
    EXPECT_THAT(
        [&] {
            run("kind_of", 1, Buffer<Packed>{queue, 1}, ints);
        },
        fails_with("16-byte struct", "Particle has 32 bytes"));
    run("kind_of", 1, queue.upload(std::array{Padded{{}, 7}}), ints);
    EXPECT_EQ(queue.download(ints).front(), 7);
}

TEST_F(Arguments, ViewsStartWhereTheySay) {
    const std::size_t aligned = queue.device().info().view_alignment / sizeof(float);
    const auto values = queue.upload(std::vector<float>(aligned + 2, 1));
    run("scale", 1, values.slice(aligned, 1), 5.0F);
    EXPECT_THAT(queue.download(values.slice(aligned - 1, 3)), ElementsAre(1, 5, 1));
    EXPECT_THAT([&] { run("scale", 1, values.slice(1, 1), 5.0F); },
                fails_with("starts at byte 4", "view.whole()"));
}

TEST_F(Arguments, StayInTheirContext) {
    const Queue other{queue.device()};
    EXPECT_THAT(
        [&] {
            run("scale", 1, Buffer<float>{other, 1}, 1.0F);
        },
        fails_with("values", "another context"));
    EXPECT_THAT([&] { other.run(program.kernel("scale"), 1, floats, 1.0F); },
                fails_with("'scale' was built for another context"));
}

} // namespace cleat::test
