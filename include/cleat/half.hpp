#pragma once

#include <cmath>
#include <cstdint>

namespace cleat {

/// A 16-bit floating-point number, OpenCL's half. It only stores: arithmetic takes it as a float.
class Half {
public:
    Half() = default;

    /// The nearest half, ties to even. From 65,520 on, that is an infinity.
    explicit Half(long double value) {
        const long double size = std::abs(value);
        unsigned magnitude = std::isnan(value) ? quiet_nan : infinity;
        if (size < 65536) {
            const int exponent = size < 0x1p-14L ? least_exponent : std::ilogb(size) - fraction_bits;
            // The leading bit of a normal number, and any carry from rounding, add to the exponent.
            magnitude = (static_cast<unsigned>(exponent - least_exponent) << fraction_bits) +
                        static_cast<unsigned>(std::rint(std::ldexp(size, -exponent)));
        }
        bits_ = static_cast<std::uint16_t>(std::signbit(value) ? sign | magnitude : magnitude);
    }

    static constexpr Half from_bits(std::uint16_t bits) {
        Half half{};
        half.bits_ = bits;
        return half;
    }

    constexpr std::uint16_t bits() const { return bits_; }

    /// Exact.
    operator float() const {
        const unsigned magnitude = bits_ & ~sign;
        const unsigned field = magnitude >> fraction_bits;
        const unsigned scale = field == 0 ? 0 : field - 1;
        const auto units = static_cast<float>(magnitude - (scale << fraction_bits));
        const float size = magnitude < infinity ? std::ldexp(units, static_cast<int>(scale) + least_exponent)
                                                : (magnitude == infinity ? INFINITY : NAN);
        return (bits_ & sign) != 0 ? -size : size;
    }

private:
    static constexpr unsigned sign = 0x8000;
    static constexpr unsigned infinity = 0x7c00;
    static constexpr unsigned quiet_nan = 0x7e00;
    static constexpr int fraction_bits = 10;
    static constexpr int least_exponent = -24;

    std::uint16_t bits_;
};

} // namespace cleat
