#pragma once

#include <cleat/integer.hpp>

#include <array>
#include <cstdint>

namespace cleat::detail {

/// A sum as the device leaves it; accumulator.cl describes the layout.
struct DeviceTotal {
    /// Below the smallest product of two doubles, 2^-2148, and a whole number of words.
    static constexpr int origin = 2176;
    /// Up to 2^64 times the largest product.
    static constexpr std::size_t words = 136;

    std::array<std::uint32_t, words> positive{};
    std::array<std::uint32_t, words> negative{};
    std::uint32_t not_finite = 0;
};

/// A sum with no rounding in it. It can be copied as bytes.
class ExactSum {
public:
    ExactSum() = default;
    explicit ExactSum(const DeviceTotal& total);

    ExactSum& operator+=(const ExactSum& other);

    /// The nearest double, ties to even.
    double to_double() const;

    /// For a sum whose terms were all whole numbers.
    Integer to_integer() const;

private:
    using Digits = std::array<std::int64_t, DeviceTotal::words>;

    static void carry(Digits& digits);
    bool is_negative() const { return digits_.back() < 0; }
    Digits magnitude() const;

    Digits digits_{}; ///< base 2^32; only the last, the highest, has a sign
    std::uint32_t not_finite_ = 0;
};

} // namespace cleat::detail
