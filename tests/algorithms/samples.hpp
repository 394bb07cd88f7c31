// Values for a Case, and their place on the device.
#pragma once

#include "paths.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace cleat::test {

/// Any bits at all, and often the values at which an order or a range could go wrong.
template <typename T>
std::vector<T> any_values(const Case& c) {
    using Limits = std::numeric_limits<T>;
    const std::array<T, 9> notable{T{0},
                                   static_cast<T>(-T{0}),
                                   Limits::lowest(),
                                   Limits::max(),
                                   Limits::denorm_min(),
                                   Limits::infinity(),
                                   static_cast<T>(-Limits::infinity()),
                                   Limits::quiet_NaN(),
                                   static_cast<T>(-Limits::quiet_NaN())};
    std::mt19937_64 random{c.seed};
    std::vector<T> values(c.size);
    for (T& value : values) {
        const std::uint64_t pick = random() % c.variety + c.seed;
        const std::uint64_t bits = pick * 0x9e3779b97f4a7c15U >> (64 - 8 * sizeof(T));
        std::memcpy(&value, &bits, sizeof value);
        value = pick % 64 < notable.size() ? notable.at(pick % 64) : value;
    }
    return values;
}

/// Whole numbers so small that every sum of neighbours is exact.
template <typename T>
std::vector<T> small_values(const Case& c) {
    std::mt19937_64 random{c.seed + 1};
    std::vector<T> values(c.size);
    std::ranges::generate(values, [&] { return static_cast<T>(static_cast<int>(random() % 7) - 2); });
    return values;
}

/// Unlike ==, this tells the zeros apart, and takes a NaN for itself.
template <typename T>
bool same_bits(const std::vector<T>& one, const std::vector<T>& other) {
    return one.size() == other.size() &&
           (one.empty() || std::memcmp(one.data(), other.data(), one.size() * sizeof(T)) == 0);
}

/// A view in the middle of a buffer, whose other elements nothing may change.
template <typename T>
class Guarded {
public:
    Guarded(const Queue& queue, const std::vector<T>& values, std::size_t offset)
        : queue_{queue}, view_{queue.upload(padded(values, offset)).slice(offset, values.size())} {}

    /// Room for results.
    Guarded(const Queue& queue, std::size_t size, std::size_t offset)
        : Guarded{queue, std::vector<T>(size, guard), offset} {}

    const View<T>& view() const { return view_; }

    /// Whether the view starts with `expected`, and all else is as it was in room for results.
    bool holds(std::vector<T> expected) const {
        expected.resize(std::max<std::size_t>(expected.size(), view_.size()), guard);
        return same_bits(queue_.download(view_.whole()), padded(expected, view_.offset()));
    }

private:
    static constexpr T guard = 77;

    static std::vector<T> padded(const std::vector<T>& values, std::size_t offset) {
        std::vector<T> all(offset + values.size() + 3, guard);
        std::ranges::copy(values, all.data() + offset);
        return all;
    }

    const Queue& queue_;
    View<T> view_;
};

/// An associative operation, on the device and on the host, with values that suit it.
template <typename T>
struct Addition {
    using Value = T;
    static constexpr std::string_view text = "a + b";
    static std::vector<T> values(const Case& c) { return small_values<T>(c); }
    T operator()(T a, T b) const { return a + b; }
};

/// Composes functions m * x + c, held as two halves. Swapping any two operands changes the result.
struct Composition {
    using Value = std::uint32_t;
    static constexpr std::string_view text = "(a >> 16) * (b >> 16) << 16 | ((a * (b >> 16) + b) & 0xffff)";

    static std::vector<Value> values(const Case& c) {
        std::vector<Value> functions = any_values<Value>(c);
        for (Value& function : functions) {
            function |= 1U << 16; // an odd factor loses nothing of what came before
        }
        return functions;
    }

    Value operator()(Value a, Value b) const {
        return (a >> 16) * (b >> 16) << 16 | ((a * (b >> 16) + b) & 0xffff);
    }
};

} // namespace cleat::test
