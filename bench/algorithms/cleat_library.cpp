#include "device_library.hpp"

#include <cleat/cleat.hpp>

#include <numeric>

namespace cleat::bench {
namespace {

std::uint64_t lowest_64_bits(const Integer& number) {
    const std::string digits = number.to_string();
    return std::accumulate(
        digits.begin(), digits.end(), std::uint64_t{0},
        [](std::uint64_t bits, char digit) { return 10 * bits + static_cast<std::uint64_t>(digit - '0'); });
}

class CleatLibrary : public DeviceLibrary {
public:
    using DeviceLibrary::DeviceLibrary;

    Entry entry(const Case& work) override {
        return with_type(work.type, [&]<typename T>(T) {
            if constexpr (sizeof(T) >= 4) {
                if (!takes_narrow_types(work.task)) {
                    return wide_entry<T>(work);
                }
            }
            return any_width_entry<T>(work);
        });
    }

private:
    template <typename T>
    Entry any_width_entry(const Case& work) const {
        const View<T> x = at<T>(Array::x, work.count);
        const View<T> first = at<T>(Array::first, work.count);
        const View<std::uint64_t> counts = at<std::uint64_t>(Array::first, histogram_bins);
        constexpr auto range = histogram_range<T>();
        switch (work.task) {
        case Task::fill:
            return finished([=, this] { fill(queue(), first, 7); });
        case Task::transform:
            return finished([=, this] { transform(queue(), x, first, "2 * x + 1"); });
        case Task::argmin:
            return returning([=, this] { return argmin(queue(), x); });
        case Task::histogram:
            return finished([=, this] { histogram(queue(), x, counts, range[0], range[1]); });
        default:
            if constexpr (std::is_floating_point_v<T>) {
                return returning([=, this] { return sum(queue(), x); });
            } else {
                const auto total = std::make_shared<Integer>();
                return {[=, this] { *total = sum(queue(), x); },
                        [=] { return as_returned(lowest_64_bits(*total)); }};
            }
        }
    }

    template <typename T>
    Entry wide_entry(const Case& work) const {
        const View<T> x = at<T>(Array::x, work.count);
        const View<T> y = at<T>(Array::y, work.count);
        const View<T> first = at<T>(Array::first, work.count);
        const View<T> second = at<T>(Array::second, work.count);
        switch (work.task) {
        case Task::iota:
            return finished([=, this] { iota(queue(), first); });
        case Task::reduce:
            return returning([=, this] { return reduce(queue(), x, 0, "a + b"); });
        case Task::scan:
            return finished([=, this] { inclusive_scan(queue(), x, first); });
        case Task::copy_if:
            return returning([=, this] {
                return copy_if(queue(), x, first, Expression{"x < limit"}.with("limit", middle<T>()));
            });
        case Task::reduce_by_key:
            return returning([=, this] { return reduce_by_key(queue(), x, y, first, second); });
        case Task::sort:
            return in_place(work, [=, this] { sort(queue(), first); });
        default:
            return in_place(work, [=, this] { sort_by_key(queue(), first, second); });
        }
    }
};

} // namespace

std::unique_ptr<Library> cleat_library(const Queue& queue, std::size_t capacity) {
    return std::make_unique<CleatLibrary>(queue, capacity);
}

} // namespace cleat::bench
