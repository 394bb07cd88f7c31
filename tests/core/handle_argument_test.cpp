#include "fixture.hpp"

namespace cleat::test {

class HandleArguments : public OnDevice {
public:
    void SetUp() override {
        if (detail::query<cl_bool>(clGetDeviceInfo, queue.device().native(), CL_DEVICE_IMAGE_SUPPORT) ==
            CL_FALSE) {
            GTEST_SKIP() << "this device has no images";
        }
        image = make_image(queue, CL_MEM_OBJECT_IMAGE2D);
        sampler = clCreateSampler(queue.context().native(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                                  CL_FILTER_NEAREST, nullptr);
    }

    void TearDown() override {
        if (sampler != nullptr) {
            clReleaseSampler(sampler);
        }
    }

    static detail::Owned<cl_mem> make_image(const Queue& on, cl_mem_object_type type) {
        const cl_image_format format{CL_RGBA, CL_FLOAT};
        const cl_image_desc shape{.image_type = type, .image_width = 1, .image_height = 1};
        std::array pixel{7.0F, 0.0F, 0.0F, 0.0F};
        return detail::create("make an image", clCreateImage, on.context().native(),
                              cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR}, &format, &shape,
                              pixel.data());
    }

    template <typename... Given>
    void sample(const Given&... given) const {
        const Program program{queue, R"(
            __kernel void sample(__read_only image2d_t picture, sampler_t how, __global float* out) {
                *out = read_imagef(picture, how, (int2)(0, 0)).x;
            })"};
        queue.run(program.kernel("sample"), 1, given...);
    }

    const Buffer<float> out{queue, 1};
    detail::Owned<cl_mem> image;
    cl_sampler sampler = nullptr;
};

TEST_F(HandleArguments, GoToParametersOfTheirKind) {
    sample(image.get(), sampler, out.native());
    EXPECT_THAT(queue.download(out), ElementsAre(7));
}

TEST_F(HandleArguments, AreNotTakenForEachOther) {
    EXPECT_THAT([&] { sample(out.native(), sampler, out); },
                fails_with("'image2d_t picture'", "of a buffer"));
    EXPECT_THAT([&] { sample(out, sampler, out); }, fails_with("'image2d_t picture'", "a buffer of float"));
    EXPECT_THAT([&] { sample(sampler, sampler, out); }, fails_with("'image2d_t picture'", "a cl_sampler"));
    EXPECT_THAT([&] { sample(make_image(queue, CL_MEM_OBJECT_IMAGE1D).get(), sampler, out); },
                fails_with("'image2d_t picture'", "an image1d_t"));
    EXPECT_THAT([&] { sample(image.get(), image.get(), out); },
                fails_with("'sampler_t how'", "pass a Sampler or a cl_sampler"));
    EXPECT_THAT([&] { sample(image.get(), sampler, image.get()); },
                fails_with("float* out'", "an image2d_t"));
    EXPECT_THAT([&] { sample(image.get(), sampler, sampler); }, fails_with("float* out'", "a cl_sampler"));
}

TEST_F(HandleArguments, HaveToExistInTheQueuesContext) {
    EXPECT_THAT([&] { sample(cl_mem{}, sampler, out); }, fails_with("picture", "null"));
    EXPECT_THAT([&] { sample(image.get(), cl_sampler{}, out); }, fails_with("how", "null"));
    const Queue other{queue.device()};
    EXPECT_THAT([&] { sample(make_image(other, CL_MEM_OBJECT_IMAGE2D).get(), sampler, out); },
                fails_with("picture", "another context"));
}

TEST_F(HandleArguments, AreKnownBehindTypedefs) {
    const Kernel sample = Program{queue, R"(
        typedef sampler_t Sampler;
        typedef __read_only image2d_t Picture;
        __kernel void sample(Picture picture, Sampler how, __global float* out) {
            *out = read_imagef(picture, how, (int2)(0, 0)).x;
        })"}
                              .kernel("sample");
    EXPECT_THAT([&] { queue.run(sample, 1, out.native(), sampler, out); },
                fails_with("picture", "of a buffer"));
    if (detail::is_pocl(queue.device().info())) {
        if (detail::is_pocl_before(4, queue.device().info())) {
            EXPECT_THAT([&] { queue.run(sample, 1, image.get(), sampler, out); },
                        fails_with("spell the type out"));
        }
        return;
    }
    EXPECT_THAT([&] { queue.run(sample, 1, image.get(), std::uint64_t{1}, out); },
                fails_with("pass a Sampler or a cl_sampler"));
    queue.run(sample, 1, image.get(), sampler, out);
    EXPECT_THAT(queue.download(out), ElementsAre(7));
}

TEST_F(HandleArguments, AreAdoptedOnlyIfTheyAreBuffers) {
    EXPECT_THAT([&] { Buffer<float>::adopt(queue, image.get()); }, fails_with("cannot adopt an image2d_t"));
}

} // namespace cleat::test
