#include "io/long_doubles.hpp"

#include "base/units.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace cleat::io {
namespace {

using LongDoubleBytes = std::array<std::uint8_t, sizeof(long double)>;

/// NumPy gives x87 and IEEE 128-bit numbers the same name. Only x87 stores the leading bit of a number.
bool is_foreign_long_double(const LongDoubleBytes& bytes) {
    if constexpr (std::numeric_limits<long double>::digits == 64) {
        const bool has_exponent = bytes[8] != 0 || (bytes[9] & 0x7f) != 0;
        return has_exponent && (bytes[7] & 0x80) == 0;
    }
    return false;
}

class LongDoubleStream final : public NumberStream {
public:
    explicit LongDoubleStream(BinaryArray array) : array_{std::move(array)} { array_.use_c_order(); }

    std::string name() const override { return array_.name(); }

    bool read(NumberBatch& batch, std::size_t cells) override {
        batch.clear();
        stored_.resize(cells);
        stored_.resize(array_.read(done_, std::as_writable_bytes(std::span{stored_})));
        for (LongDoubleBytes& bytes : stored_) {
            if (array_.dtype().swapped) {
                std::ranges::reverse(bytes);
            }
            append(bytes, batch);
            ++done_;
        }
        return !stored_.empty();
    }

    ReadProgress progress() const override {
        const std::optional<std::uint64_t> count = array_.count();
        return {done_ * sizeof(long double), count ? std::optional{*count * sizeof(long double)} : count};
    }

    StreamSummary summary() const override { return {.numbers = done_, .all_integers = false}; }
    std::optional<Shape> shape() const override { return array_.shape(); }

private:
    void append(const LongDoubleBytes& bytes, NumberBatch& batch) const {
        if (is_foreign_long_double(bytes)) {
            fail("is not a long double of this kind of processor");
        }
        const auto value = std::bit_cast<long double>(bytes);
        if (std::isfinite(value) && std::abs(value) > std::numeric_limits<double>::max()) {
            fail(fmt::format("is {:g}, which is beyond the range of float64", value));
        }
        const auto nearest = static_cast<double>(value);
        for (long double rest = std::isfinite(value) ? value - nearest : 0; rest != 0;) {
            const auto part = static_cast<double>(rest);
            if (part == 0) {
                fail(fmt::format("is {:g}, which has bits below the range of float64", value));
            }
            batch.remainders.push_back({batch.values.size(), part});
            rest -= part;
        }
        batch.values.push_back(nearest);
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw Error{fmt::format("element {} of {} {}", base::with_commas(done_), name(), cause),
                    "scale the array, or round it with a.astype('float64'), where it was made"};
    }

    BinaryArray array_;
    std::vector<LongDoubleBytes> stored_;
    std::uint64_t done_ = 0;
};

} // namespace

std::unique_ptr<NumberStream> stream_long_doubles(BinaryArray array) {
    return std::make_unique<LongDoubleStream>(std::move(array));
}

} // namespace cleat::io
