#include "device_library.hpp"

#include <cleat/cleat.hpp>

#include <numeric>

namespace cleat::bench {

CLEAT_STRUCT(Record, before, key, after);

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
                if (work.task > Task::sum) {
                    return has_segments(work.task) ? segments_entry<T>(work) : further_entry<T>(work);
                }
            }
            return takes_narrow_types(work.task) ? any_width_entry<T>(work) : wide_entry<T>(work);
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

    template <typename T>
    Entry further_entry(const Case& work) const {
        const std::size_t half = work.count / 2;
        const View<T> x = at<T>(Array::x, work.count);
        const View<T> y = at<T>(Array::y, work.count);
        const View<T> first = at<T>(Array::first, work.count);
        const View<std::uint32_t> indexes = at<std::uint32_t>(Array::y, work.count);
        const View<std::uint32_t> second = at<std::uint32_t>(Array::second, work.count);
        const Expression is_low = Expression{"x < limit"}.with("limit", middle<T>());
        const auto products = [](const View<T>& one, const View<T>& other) {
            return Lazy<T>{"x[i] * y[i]"}.with("x", one).with("y", other);
        };
        switch (work.task) {
        case Task::fused_reduce:
            return returning([=, this] { return reduce(queue(), products(x, y), 0, "a + b"); });
        case Task::fused_sum:
            if constexpr (std::is_floating_point_v<T>) {
                return returning(
                    [=, this] { return sum(queue(), products(x.slice(0, half), x.slice(half, half))); });
            }
            return {};
        case Task::gather:
            return finished([=, this] { gather(queue(), x, indexes, first); });
        case Task::scatter:
            return finished([=, this] { scatter(queue(), x, indexes, first); });
        case Task::lower_bound:
            return finished(
                [=, this] { lower_bound(queue(), x, y, at<std::uint32_t>(Array::first, work.count)); });
        case Task::unique:
            return returning([=, this] { return unique(queue(), x, first); });
        case Task::run_lengths:
            return returning([=, this] { return run_lengths(queue(), x, first, second); });
        case Task::count_if:
            return returning([=, this] { return count_if(queue(), x, is_low); });
        case Task::partition:
            return returning([=, this] { return partition(queue(), x, first, is_low); });
        case Task::merge:
            return finished([=, this] { merge(queue(), x.slice(0, half), x.slice(half, half), first); });
        case Task::top_k:
            return finished(
                [=, this] { top_k(queue(), x, first.slice(0, top_count), second.slice(0, top_count)); });
        case Task::nth_element:
            return returning([=, this] { return nth_element(queue(), x, half); });
        default:
            return fixed_type_entry(work);
        }
    }

    template <typename T>
    Entry segments_entry(const Case& work) const {
        const View<T> x = at<T>(Array::x, work.count);
        const View<T> first =
            at<T>(Array::first, work.task == Task::reduce_segments ? work.segments : work.count);
        const View<std::uint32_t> offsets = at<std::uint32_t>(Array::y, work.segments + 1);
        switch (work.task) {
        case Task::reduce_segments:
            return finished([=, this] { reduce_segments(queue(), x, offsets, first, 0); });
        case Task::scan_segments:
            return finished([=, this] { inclusive_scan_segments(queue(), x, offsets, first); });
        default:
            return in_place(work, [=, this] { sort_segments(queue(), first, offsets); });
        }
    }

    Entry fixed_type_entry(const Case& work) const {
        const View<Vector<float, 4>> x = at<Vector<float, 4>>(Array::x, work.count / 4);
        const View<float> first = at<float>(Array::first, work.count);
        switch (work.task) {
        case Task::uniform:
            return finished([=, this] {
                assign(queue(), first, Lazy<float>{"random_uniform(seed, i)"}.with("seed", 7));
            });
        case Task::reduce_vectors:
            return returning([=, this] { return reduce(queue(), x, {}, "a + b")[3]; });
        case Task::scan_vectors:
            return finished([=, this] { inclusive_scan(queue(), x, first.as<Vector<float, 4>>()); });
        default:
            return in_place(work,
                            [=, this] { sort_by<std::uint32_t>(queue(), first.as<Record>(), "x.key"); });
        }
    }
};

} // namespace

std::unique_ptr<Library> cleat_library(const Queue& queue, std::size_t capacity) {
    return std::make_unique<CleatLibrary>(queue, capacity);
}

} // namespace cleat::bench
