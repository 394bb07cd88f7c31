#include "fixture.hpp"

#include <cmath>

namespace cleat::test {
namespace {

constexpr unsigned half_infinity = 0x7c00;

Half half_of(unsigned bits) {
    return Half::from_bits(static_cast<std::uint16_t>(bits));
}

/// By IEEE 754's formula, which gives 65,536 for the bits of infinity.
long double magnitude_of_half(unsigned bits) {
    const int exponent = static_cast<int>(bits >> 10);
    const long double fraction = (bits % 1024) / 1024.0L;
    return exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15);
}

} // namespace

TEST(Halves, HaveTheValueOfEveryBitPattern) {
    for (unsigned bits = 0; bits <= UINT16_MAX; ++bits) {
        const float value = half_of(bits);
        const unsigned magnitude = bits & 0x7fff;
        ASSERT_EQ(std::signbit(value), bits != magnitude) << bits;
        if (magnitude > half_infinity) {
            ASSERT_TRUE(std::isnan(value) && std::isnan(static_cast<float>(Half{value}))) << bits;
            continue;
        }
        ASSERT_EQ(std::abs(value), magnitude == half_infinity ? INFINITY : magnitude_of_half(magnitude))
            << bits;
        ASSERT_EQ(Half{value}.bits(), bits);
    }
}

TEST(Halves, RoundToNearestAndTiesToEven) {
    for (unsigned bits = 0; bits < half_infinity; ++bits) {
        const long double tie = (magnitude_of_half(bits) + magnitude_of_half(bits + 1)) / 2;
        ASSERT_EQ(Half{tie}.bits(), bits + bits % 2);
        ASSERT_EQ(Half{-tie}.bits(), 0x8000 + bits + bits % 2);
        ASSERT_EQ(Half{std::nextafter(tie, 0.0L)}.bits(), bits);
        ASSERT_EQ(Half{std::nextafter(tie, 1e9L)}.bits(), bits + 1);
    }
    EXPECT_EQ(Half{1e300}.bits(), half_infinity);
    EXPECT_EQ(Half{-1e-300}.bits(), 0x8000);
}

TEST(Halves, AndVectorsSuitTheirParameters) {
    const Queue queue{Device::best()};
    const Kernel widen = Program{queue, R"(
        __kernel void widen(__global const half* from, float3 by, __global float3* to) {
            to[get_global_id(0)] = vload_half(get_global_id(0), from) * by;
        })"}
                             .kernel("widen");
    using Float3 = Vector<float, 3>;
    const auto halves = queue.upload(std::array{Half{0.5}, Half{-3}});
    const Buffer<Float3> to{queue, 2};
    queue.run(widen, 2, halves, Float3{1, 2, 4}, to);
    EXPECT_THAT(queue.download(to), ElementsAre(Float3{0.5F, 1, 2}, Float3{-3, -6, -12}));
    EXPECT_THAT([&] { queue.run(widen, 2, halves.as<std::int16_t>(), Float3{}, to); },
                fails_with("buffer of short"));
    EXPECT_THAT([&] { queue.run(widen, 2, halves, Vector<int, 3>{}, to); }, fails_with("type int3"));
}

} // namespace cleat::test
