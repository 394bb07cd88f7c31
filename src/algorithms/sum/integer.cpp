#include <cleat/error.hpp>
#include <cleat/integer.hpp>

#include <algorithm>
#include <ostream>

namespace cleat {
namespace {

void drop_leading_zeros(std::vector<std::uint32_t>& digits) {
    while (!digits.empty() && digits.back() == 0) {
        digits.pop_back();
    }
}

std::vector<std::uint32_t> digits_of(std::uint64_t magnitude) {
    return {static_cast<std::uint32_t>(magnitude), static_cast<std::uint32_t>(magnitude >> 32)};
}

} // namespace

Integer::Integer(bool negative, std::uint64_t twos_complement)
    : Integer{negative, digits_of(negative ? 0 - twos_complement : twos_complement)} {}

Integer::Integer(bool negative, std::vector<std::uint32_t> magnitude)
    : negative_{negative}, magnitude_{std::move(magnitude)} {
    drop_leading_zeros(magnitude_);
}

std::string Integer::to_string() const {
    std::string text;
    std::vector<std::uint32_t> rest = magnitude_;
    do {
        std::uint64_t remainder = 0;
        for (std::size_t index = rest.size(); index-- > 0;) {
            const std::uint64_t dividend = remainder << 32 | rest[index];
            rest[index] = static_cast<std::uint32_t>(dividend / 10);
            remainder = dividend % 10;
        }
        text += static_cast<char>('0' + remainder);
        drop_leading_zeros(rest);
    } while (!rest.empty());
    if (negative_) {
        text += '-';
    }
    return {text.rbegin(), text.rend()};
}

std::int64_t Integer::to_int64() const {
    if (*this < INT64_MIN || *this > INT64_MAX) {
        throw Error{to_string() + " does not fit a 64-bit integer", "to_string() gives all its digits"};
    }
    std::uint64_t bits = 0;
    for (std::size_t index = 0; index < magnitude_.size(); ++index) {
        bits |= std::uint64_t{magnitude_[index]} << 32 * index;
    }
    return static_cast<std::int64_t>(negative_ ? 0 - bits : bits);
}

double Integer::to_double() const {
    return std::stod(to_string());
}

std::strong_ordering Integer::operator<=>(const Integer& other) const {
    if (negative_ != other.negative_) {
        return other.negative_ <=> negative_;
    }
    const std::vector<std::uint32_t>& left = negative_ ? other.magnitude_ : magnitude_;
    const std::vector<std::uint32_t>& right = negative_ ? magnitude_ : other.magnitude_;
    if (left.size() != right.size()) {
        return left.size() <=> right.size();
    }
    return std::lexicographical_compare_three_way(left.rbegin(), left.rend(), right.rbegin(), right.rend());
}

std::ostream& operator<<(std::ostream& out, const Integer& number) {
    return out << number.to_string();
}

} // namespace cleat
