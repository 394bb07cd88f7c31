#include "algorithms/sum/exact_sum.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

namespace cleat::detail {
namespace {

// The bits of DeviceTotal::not_finite, as in number.cl. Any other combination is NaN.
constexpr std::uint32_t plus_infinity = 1;
constexpr std::uint32_t minus_infinity = 2;

using Limits = std::numeric_limits<double>;

} // namespace

ExactSum::ExactSum(const DeviceTotal& total) : not_finite_{total.not_finite} {
    for (std::size_t index = 0; index < digits_.size(); ++index) {
        digits_[index] = std::int64_t{total.positive[index]} - total.negative[index];
    }
    carry(digits_);
}

ExactSum& ExactSum::operator+=(const ExactSum& other) {
    std::ranges::transform(digits_, other.digits_, digits_.begin(), std::plus{});
    carry(digits_);
    not_finite_ |= other.not_finite_;
    return *this;
}

void ExactSum::carry(Digits& digits) {
    for (std::size_t index = 0; index + 1 < digits.size(); ++index) {
        digits[index + 1] += digits[index] >> 32;
        digits[index] &= 0xffffffff;
    }
}

ExactSum::Digits ExactSum::magnitude() const {
    Digits digits = digits_;
    if (is_negative()) {
        std::ranges::transform(digits, digits.begin(), std::negate{});
        carry(digits);
    }
    return digits;
}

double ExactSum::to_double() const {
    if (not_finite_ == plus_infinity || not_finite_ == minus_infinity) {
        return not_finite_ == plus_infinity ? Limits::infinity() : -Limits::infinity();
    }
    if (not_finite_ != 0) {
        return Limits::quiet_NaN();
    }

    const Digits digits = magnitude();
    int highest = -1;
    int lowest = -1;
    for (std::size_t index = 0; index < digits.size(); ++index) {
        if (const auto digit = static_cast<std::uint32_t>(digits[index]); digit != 0) {
            highest = 32 * static_cast<int>(index) + 31 - std::countl_zero(digit);
            lowest = lowest >= 0 ? lowest : 32 * static_cast<int>(index) + std::countr_zero(digit);
        }
    }
    const auto bit = [&](int position) {
        return static_cast<std::uint64_t>(digits[static_cast<std::size_t>(position / 32)] >> position % 32 &
                                          1);
    };

    constexpr int smallest_subnormal = DeviceTotal::origin + Limits::min_exponent - Limits::digits;
    const int last_kept = std::max(highest - (Limits::digits - 1), smallest_subnormal);
    std::uint64_t significand = 0;
    for (int position = highest; position >= last_kept; --position) {
        significand = significand << 1 | bit(position);
    }
    const bool is_tie = lowest == last_kept - 1;
    significand += bit(last_kept - 1) != 0 && (!is_tie || significand % 2 == 1) ? 1U : 0U;

    // Put together as bits, which no flush-to-zero mode can touch. The leading bit adds 1 to the exponent.
    const auto exponent = static_cast<std::uint64_t>(std::min(last_kept - smallest_subnormal, 2047));
    const std::uint64_t bits =
        std::min((exponent << 52) + significand, std::bit_cast<std::uint64_t>(Limits::infinity()));
    return std::bit_cast<double>(is_negative() ? bits | std::uint64_t{1} << 63 : bits);
}

Integer ExactSum::to_integer() const {
    const Digits digits = magnitude();
    return {is_negative(),
            std::vector<std::uint32_t>(digits.begin() + DeviceTotal::origin / 32, digits.end())};
}

} // namespace cleat::detail
