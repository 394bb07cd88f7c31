#include "apps/mandelbrot/renderer.hpp"
#include "devices.hpp"

#include <cmath>
#include <set>
#include <thread>

namespace cleat::mandelbrot {
namespace {

/// For each pixel's centre, the iteration at which it escapes, or limit + 1. Computed in big numbers alone.
std::vector<std::uint32_t> true_escapes(const Viewport& viewport, std::uint32_t limit) {
    const auto bits = static_cast<mp_bitcnt_t>(128 - std::ilogb(viewport.finest_step()));
    const auto from_middle = [](std::size_t index, std::size_t size) {
        return static_cast<double>(index) - static_cast<double>(size - 1) / 2;
    };
    std::vector<std::uint32_t> escapes;
    for (std::size_t row = 0; row < viewport.size.height; ++row) {
        for (std::size_t column = 0; column < viewport.size.width; ++column) {
            const mpf_class cx{
                viewport.centre_x + from_middle(column, viewport.size.width) * viewport.pixel_width, bits};
            const mpf_class cy{
                viewport.centre_y - from_middle(row, viewport.size.height) * viewport.pixel_height, bits};
            mpf_class x{0, bits};
            mpf_class y{0, bits};
            std::uint32_t count = 0;
            for (; count <= limit && std::hypot(x.get_d(), y.get_d()) <= 2; ++count) {
                const mpf_class next_x = (x + y) * (x - y) + cx;
                y = 2 * x * y + cy;
                x = next_x;
            }
            escapes.push_back(count);
        }
    }
    return escapes;
}

struct Place {
    const char* name;
    const char* x;
    const char* y;
    double width;
    std::uint32_t iterations;
    Method method;
};

void PrintTo(const Place& place, std::ostream* out) {
    *out << place.name;
}

class AgainstBigNumbers : public testing::TestWithParam<Place> {};

/// With the limit on either side of many a pixel's escape, exactly the right pixels must be black.
TEST_P(AgainstBigNumbers, EveryPixelEscapesWhenItShould) {
    const Place& place = GetParam();
    Scene scene{.viewport = Viewport::around(*parse_coordinate(place.x), *parse_coordinate(place.y),
                                             place.width, {33, 20}),
                .samples = 1,
                .method = place.method};
    const std::vector<std::uint32_t> escapes = true_escapes(scene.viewport, place.iterations);
    const std::set<std::uint32_t> distinct{escapes.begin(), escapes.end()};
    ASSERT_GE(distinct.size(), 10) << "the place is featureless";

    Renderer renderer{Queue{Device::best()}};
    std::set<std::size_t> wrong;
    for (const std::uint32_t escape : distinct) {
        for (const std::uint32_t limit : {escape - 1, escape}) {
            scene.iterations = std::clamp(limit, 1U, place.iterations);
            const io::Image picture = renderer.render(scene).picture;
            for (std::size_t pixel = 0; pixel < escapes.size(); ++pixel) {
                if ((picture.pixels[pixel] == io::Rgb{}) != (escapes[pixel] > scene.iterations)) {
                    wrong.insert(pixel);
                }
            }
        }
    }
    // After hundreds of iterations, 24 bits leave the count of a pixel on the boundary to chance.
    const std::size_t allowed = place.method == Method::perturbation_in_floats ? escapes.size() / 100 : 0;
    EXPECT_THAT(wrong, testing::SizeIs(testing::Le(allowed)));
}

// A deep copy of the set bends orbits close to 0, which is where perturbation glitches. These are seen from
// beside, so that the reference escapes before many of the pixels do.
INSTANTIATE_TEST_SUITE_P(
    , AgainstBigNumbers,
    testing::Values(Place{"WholeSetInFloats", "-0.7", "0.01", 3, 40, Method::floats},
                    Place{"SpiralInDoubles", "0", "1", 1e-9, 300, Method::doubles},
                    Place{"WholeSetFromAReferenceOutside", "0.5", "0.51", 5, 100, Method::perturbation},
                    Place{"CopyAt1e23InFloats", "0.000000000000408684308030508",
                          "0.999999999998777248963816744", 3e-23, 396, Method::perturbation_in_floats},
                    Place{"CopyAt1e101",
                          "0.0000000000000000000000000000000000000000000000000002984118"
                          "49862550385525244728238957066759926760097428937",
                          "1.0000000000000000000000000000000000000000000000000031050019"
                          "92163318218652641304282468212873687477075471015",
                          3e-101, 3400, Method::perturbation},
                    Place{"SpiralAt1e290", "0", "1", 1e-290, 1000, Method::perturbation}));

Scene seahorse_valley(Method method) {
    return {.viewport = Viewport::around(-0.745, 0.11, 0.02, {101, 75}), .iterations = 500, .method = method};
}

TEST(Renderer, AGpuAndATightMemoryLimitGiveTheSamePicture) {
    for (const Method method : {Method::floats, Method::doubles, Method::perturbation}) {
        const Rendering plain = Renderer{Queue{Device::best()}}.render(seahorse_valley(method));
        const Rendering banded =
            Renderer{Team{{test::as_gpu()}, {.memory_limit = 50'000}}}.render(seahorse_valley(method));
        EXPECT_GE(banded.shares[0].launches, 5 * 4); // a fifth of the pixels fit, with four samples each
        EXPECT_EQ(banded.inside(), plain.inside());
        EXPECT_TRUE(banded.picture == plain.picture) << name_of(method);
    }
}

TEST(Renderer, WithoutFusedMultiplyAddsOnlyTheBoundaryDiffers) {
    const Scene scene{.viewport = Viewport::around(-0.7, 0, 3, {300, 200}), .samples = 1};
    const Device unfused = test::device_with([](DeviceInfo& info) { info.has_fma = false; });
    const auto inside_on = [&](const Device& device) {
        return Renderer{Team{device}}.render(scene).inside();
    };
    EXPECT_THAT(static_cast<double>(inside_on(unfused)) / static_cast<double>(inside_on(Device::best())),
                testing::DoubleNear(1, 0.002));
}

TEST(Renderer, SkippingTheInteriorChangesNoPixel) {
    Renderer renderer{Queue{Device::best()}};
    Scene scene{.viewport = Viewport::around(-0.7, 0, 3, {300, 200})};
    const io::Image skipping = renderer.render(scene).picture;
    scene.skips_interior = false;
    EXPECT_TRUE(renderer.render(scene).picture == skipping);
}

/// Just past the cusp, at 1/4 + e, an orbit takes pi / sqrt(e) iterations: here 314,157.
TEST(Renderer, AnOrbitCarriesOnFromOneLaunchToTheNext) {
    Renderer renderer{Queue{Device::best()}};
    for (const Method method : {Method::doubles, Method::perturbation}) {
        Scene scene{.viewport = Viewport::around(*parse_coordinate("0.2500000001"), 0, 1e-12, {1, 1}),
                    .samples = 1,
                    .method = method};
        const std::uint32_t escape = true_escapes(scene.viewport, 400'000).front();
        scene.iterations = escape - 1;
        EXPECT_EQ(renderer.render(scene).inside(), 1);
        scene.iterations = escape;
        const Rendering rendering = renderer.render(scene);
        EXPECT_EQ(rendering.inside(), 0);
        EXPECT_GE(rendering.shares[0].launches, 10);
    }
}

TEST(Renderer, StopsInTheMiddleOfAnEndlessRow) {
    Renderer renderer{Queue{Device::best()}};
    Scene scene{.viewport = Viewport::around(-1.31, 0, 1e-4, {1000, 1}), .iterations = 100};
    renderer.render(scene);
    scene.iterations = Scene::max_iterations;
    std::stop_source stop;
    const std::jthread stopper{[&] {
        std::this_thread::sleep_for(std::chrono::milliseconds{100});
        stop.request_stop();
    }};
    EXPECT_THROW(renderer.render(scene, {}, stop.get_token()), Cancelled);
    scene.iterations = 100;
    EXPECT_EQ(renderer.render(scene).inside(), 1000);
}

} // namespace
} // namespace cleat::mandelbrot
