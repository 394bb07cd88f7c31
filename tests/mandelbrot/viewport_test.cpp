#include "apps/mandelbrot/scene.hpp"
#include "devices.hpp"

namespace cleat::mandelbrot {
namespace {

Viewport around_i(double width) {
    return Viewport::around(0, 1, width, {400, 200});
}

TEST(Coordinates, KeepEveryDigit) {
    const std::string text = "-0." + std::string(120, '7');
    EXPECT_EQ(
        Viewport::around(*parse_coordinate(text), *parse_coordinate("+.5e1"), 1e-200, {1, 1}).centre_text(),
        text + ",5.0");
    for (const char* bad : {"", "1 2", "nan", "inf", "1e7", "0x10", "1e-99999999999", "1,5"}) {
        EXPECT_FALSE(parse_coordinate(bad)) << bad;
    }
}

TEST(Viewport, ZoomKeepsThePointUnderThePointerAtAnyDepth) {
    const Viewport before = around_i(1e-200);
    Viewport after = before;
    after.zoom(4, {100, 50}, finest_pixel);
    after.pan({7, -3});
    const window::Placement old = after.placement_of(before);
    EXPECT_DOUBLE_EQ(old.scale, 4);
    EXPECT_NEAR(old.corner.x + 100 * old.scale, 107, 1e-6);
    EXPECT_NEAR(old.corner.y + 50 * old.scale, 47, 1e-6);
}

TEST(Viewport, ZoomStopsAtTheFinestPixel) {
    Viewport viewport = around_i(3e-297);
    viewport.zoom(1e9, {}, finest_pixel);
    EXPECT_GE(viewport.finest_step(), finest_pixel);
    EXPECT_LT(viewport.finest_step(), 1.001 * finest_pixel);
}

TEST(Methods, DeepenWithTheZoomAsFarAsTheDevicesAllow) {
    const auto method_at = [](double width, bool has_doubles) {
        const std::array devices{
            test::device_with([&](DeviceInfo& info) { info.has_doubles = has_doubles; })};
        return Scene{around_i(width)}.method_on(devices);
    };
    EXPECT_EQ(method_at(3, true), Method::floats);
    EXPECT_EQ(method_at(1e-5, true), Method::doubles);
    EXPECT_EQ(method_at(1e-12, true), Method::perturbation);
    EXPECT_EQ(method_at(1e-5, false), Method::perturbation_in_floats);
    EXPECT_THAT([&] { method_at(1e-40, false); }, test::fails_with("2.5e-43", "a device that has doubles"));
}

} // namespace
} // namespace cleat::mandelbrot
