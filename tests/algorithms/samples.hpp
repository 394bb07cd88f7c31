// Values for a Case, and their place on the device.
#pragma once

#include "paths.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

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

template <>
inline std::vector<Half> any_values<Half>(const Case& c) {
    constexpr std::array<std::uint16_t, 4> notable{0x8000, 0x7c00, 0xfc00, 0xfe01};
    std::vector<Half> values;
    for (const std::uint16_t bits : any_values<std::uint16_t>(c)) {
        values.push_back(Half::from_bits(bits % 64 == 1 ? notable.at(bits / 64 % 4) : bits));
    }
    return values;
}

template <typename T>
bool sorts_before(T one, T other, const SortOptions& options = {}) {
    if (std::isnan(+one) || std::isnan(+other)) {
        return !std::isnan(+one);
    }
    return options.descending ? other < one : one < other;
}

template <typename T>
bool sorts_with(T one, T other) {
    return !sorts_before(one, other) && !sorts_before(other, one);
}

/// The indexes of the keys, as a stable sort leaves them.
template <typename Key>
std::vector<std::uint32_t> sorted_order(const std::vector<Key>& keys, const SortOptions& options) {
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t one, std::uint32_t other) {
        return sorts_before(keys[one], keys[other], options);
    });
    return order;
}

template <typename T, typename Index>
std::vector<T> picked(const std::vector<T>& values, const std::vector<Index>& indexes) {
    std::vector<T> chosen;
    chosen.reserve(indexes.size());
    for (const Index index : indexes) {
        chosen.push_back(values[static_cast<std::size_t>(index)]);
    }
    return chosen;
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
    static inline const T guard = [] {
        std::array<char, sizeof(T)> bytes{};
        bytes.fill(77);
        return std::bit_cast<T>(bytes);
    }();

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
    T operator()(T a, T b) const { return static_cast<T>(a + b); }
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

/// An element of 20 bytes: more than a carry's vector holds, and no power of two.
struct Chain {
    std::array<std::uint32_t, 4> matrix; ///< 2 x 2
    std::int32_t links;
};
CLEAT_STRUCT(Chain, matrix, links);

/// Multiplies matrices, which does not commute.
struct Chaining {
    using Value = Chain;
    static constexpr std::string_view text =
        "(Chain){{a.matrix[0] * b.matrix[0] + a.matrix[1] * b.matrix[2], a.matrix[0] * b.matrix[1] + "
        "a.matrix[1] * b.matrix[3],"
        " a.matrix[2] * b.matrix[0] + a.matrix[3] * b.matrix[2], a.matrix[2] * b.matrix[1] + a.matrix[3] * "
        "b.matrix[3]},"
        " a.links + b.links}";

    static std::vector<Value> values(const Case& c) {
        std::vector<Value> chains;
        for (const std::uint32_t bits : any_values<std::uint32_t>(c)) {
            chains.push_back({{bits, 1, 1, 0}, 1}); // a determinant of -1 loses nothing of what came before
        }
        return chains;
    }

    Value operator()(const Value& a, const Value& b) const {
        const auto cell = [&](std::size_t row, std::size_t column) {
            return a.matrix.at(2 * row) * b.matrix.at(column) +
                   a.matrix.at(2 * row + 1) * b.matrix.at(2 + column);
        };
        return {{cell(0, 0), cell(0, 1), cell(1, 0), cell(1, 1)}, a.links + b.links};
    }
};

} // namespace cleat::test
