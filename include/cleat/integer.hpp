#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace cleat {

namespace detail {
class ExactSum;
}

/// A whole number of any size: the exact result of a sum of integers.
class Integer {
public:
    Integer() = default;

    template <std::integral T>
    Integer(T value) : Integer{value < T{}, static_cast<std::uint64_t>(value)} {}

    /// In decimal digits.
    std::string to_string() const;

    /// Throws if the number is beyond 64 signed bits.
    std::int64_t to_int64() const;

    /// The nearest double.
    double to_double() const;

    bool operator==(const Integer& other) const = default;
    std::strong_ordering operator<=>(const Integer& other) const;

private:
    friend detail::ExactSum;
    Integer(bool negative, std::uint64_t twos_complement);
    Integer(bool negative, std::vector<std::uint32_t> magnitude);

    bool negative_ = false;
    std::vector<std::uint32_t> magnitude_; ///< base 2^32, the lowest digit first, with no leading zero
};

std::ostream& operator<<(std::ostream& out, const Integer& number);

} // namespace cleat
