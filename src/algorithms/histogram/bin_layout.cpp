#include "algorithms/histogram/bin_layout.hpp"

#include <cleat/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace cleat::detail {
namespace {

/// The next word of the fraction remainder / divisor, by long division. Leaves the new remainder.
template <typename Word>
Word next_fraction_word(Word& remainder, Word divisor) {
    Word quotient = 0;
    for (int bit = 0; bit < std::numeric_limits<Word>::digits; ++bit) {
        const bool fits = remainder >= divisor - remainder;
        remainder = fits ? remainder - (divisor - remainder) : 2 * remainder;
        quotient = 2 * quotient + (fits ? 1 : 0);
    }
    return quotient;
}

template <std::unsigned_integral Word>
BinLayout integer_layout(Word lower, Word upper, std::uint32_t bins) {
    const Word range = upper - lower;
    Word remainder = bins % range;
    const Word high = next_fraction_word(remainder, range);
    const Word low = next_fraction_word(remainder, range);
    // Rounding up cannot carry: a low word of all ones would take a divisor longer than a word.
    return {.values = {lower, range, bins / range, high, low + (remainder != 0 ? 1U : 0U)}};
}

template <std::floating_point Float>
BinLayout float_layout(Float lower, Float upper, std::uint32_t bins) {
    using Limits = std::numeric_limits<Float>;
    std::vector<Float> edges(bins, lower);
    for (std::uint32_t bin = 1; bin < bins; ++bin) {
        const long double edge =
            (static_cast<long double>(lower) * (bins - bin) + static_cast<long double>(upper) * bin) / bins;
        edges[bin] = std::clamp(static_cast<Float>(edge), edges[bin - 1], upper);
    }

    // In bins: the rounding of a position and of the edges, and subnormals that a device takes for zero.
    const auto count = static_cast<Float>(bins);
    Float scale = count / (upper - lower);
    Float margin = 4 * Limits::epsilon() * count +
                   (Limits::epsilon() * std::max(-lower, upper) + 4 * Limits::min()) * scale;
    if (!std::isnormal(scale)) {
        scale = 0;
        margin = Limits::infinity();
    }
    const std::span bytes = std::as_bytes(std::span{edges});
    return {.values = {typed(lower).bits, typed(upper).bits, typed(scale).bits, typed(margin).bits},
            .edges = {bytes.begin(), bytes.end()}};
}

template <typename T>
BinLayout layout_as(TypedValue lower_bound, TypedValue upper_bound, std::uint32_t bins) {
    const T lower = lower_bound.as<T>();
    const T upper = upper_bound.as<T>();
    if (!std::isfinite(lower) || !std::isfinite(upper) || lower >= upper) {
        throw Error{fmt::format("histogram: cannot cut the range from {} to {} into bins", lower, upper),
                    "both bounds have to be finite, and 'lower' below 'upper'"};
    }
    if constexpr (std::floating_point<T>) {
        return float_layout(lower, upper, bins);
    } else {
        using Word = std::make_unsigned_t<T>;
        return integer_layout(static_cast<Word>(lower), static_cast<Word>(upper), bins);
    }
}

} // namespace

BinLayout lay_out_bins(TypedValue lower, TypedValue upper, std::uint32_t bins) {
    switch (lower.type) {
    case ElementType::int32:
        return layout_as<std::int32_t>(lower, upper, bins);
    case ElementType::uint32:
        return layout_as<std::uint32_t>(lower, upper, bins);
    case ElementType::int64:
        return layout_as<std::int64_t>(lower, upper, bins);
    case ElementType::uint64:
        return layout_as<std::uint64_t>(lower, upper, bins);
    case ElementType::float32:
        return layout_as<float>(lower, upper, bins);
    default:
        return layout_as<double>(lower, upper, bins);
    }
}

} // namespace cleat::detail
