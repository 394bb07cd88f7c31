// What sums are compared with: MPFR, with enough bits that it never rounds before the end.
#pragma once

#include "algorithms/sum/tuning.hpp"
#include "devices.hpp"

#include <cstdint> // before mpfr.h, which then declares its functions for 64-bit integers

#include <mpfr.h>

#include <bit>
#include <cmath>
#include <random>

namespace cleat::test {

class BigNumber {
public:
    explicit BigNumber(mpfr_prec_t bits) { mpfr_init2(value, bits); }
    BigNumber(const BigNumber&) = delete;
    BigNumber& operator=(const BigNumber&) = delete;
    ~BigNumber() { mpfr_clear(value); }

    template <typename T>
    void set(T number) {
        if constexpr (std::is_floating_point_v<T>) {
            mpfr_set_d(value, number, MPFR_RNDN);
        } else if constexpr (std::is_signed_v<T>) {
            mpfr_set_sj(value, number, MPFR_RNDN);
        } else {
            mpfr_set_uj(value, number, MPFR_RNDN);
        }
    }

    mpfr_t value;
};

/// Tells all doubles apart, the zeros too, but not one NaN from another.
inline std::string spelled(double value) {
    std::ostringstream text;
    text << std::hexfloat << (std::isnan(value) ? NAN : value);
    return text.str();
}

inline std::string spelled(const Integer& value) {
    return value.to_string();
}

/// The sum of xs, or of their products with ys if there are any.
template <typename T>
std::string reference(const std::vector<T>& xs, const std::vector<T>& ys = {}) {
    BigNumber total{4400};
    BigNumber term{128};
    BigNumber factor{64};
    total.set(0);
    for (std::size_t index = 0; index < xs.size(); ++index) {
        term.set(xs[index]);
        if (!ys.empty()) {
            factor.set(ys[index]);
            mpfr_mul(term.value, term.value, factor.value, MPFR_RNDN);
        }
        mpfr_add(total.value, total.value, term.value, MPFR_RNDN);
    }
    if constexpr (std::is_floating_point_v<T>) {
        return spelled(mpfr_get_d(total.value, MPFR_RNDN));
    } else {
        std::array<char, 100> digits{};
        mpfr_snprintf(digits.data(), digits.size(), "%.0Rf", total.value);
        return digits.data();
    }
}

/// The test device, described so that it takes one of the sum's paths.
struct SumPath {
    const char* name;
    DeviceKind kind;
    bool doubles;

    Device device() const {
        return device_with([this](DeviceInfo& info) {
            info.kind = kind;
            info.has_doubles = info.has_doubles && doubles;
        });
    }

    friend std::ostream& operator<<(std::ostream& out, const SumPath& path) { return out << path.name; }
};

class OnSumPath : public testing::TestWithParam<SumPath> {
public:
    template <typename T>
    void expect_exact_sum(const std::vector<T>& xs) const {
        EXPECT_EQ(spelled(sum(queue, queue.upload(xs))), reference(xs)) << xs.size() << " elements";
    }

    template <typename T>
    void expect_exact_dot(const std::vector<T>& xs, const std::vector<T>& ys) const {
        EXPECT_EQ(spelled(dot(queue, queue.upload(xs), queue.upload(ys))), reference(xs, ys))
            << xs.size() << " pairs";
    }

    /// 0, 1, and each size at which the kernel's work changes shape, less and more one.
    template <typename T>
    std::vector<std::size_t> edge_sizes(bool has_products) const {
        const detail::SumTuning tuning = detail::sum_tuning(queue.device().info(), sizeof(T), has_products);
        const std::size_t tile = std::size_t{tuning.group_size} * tuning.lanes * tuning.steps;
        const std::size_t group = tile * tuning.least_tiles;
        return {0, 1, tile - 1, tile, tile + 1, group - 1, group, group + tile + 1};
    }

    const Queue queue{GetParam().device()};
    std::mt19937_64 random{20260101};
};

} // namespace cleat::test
