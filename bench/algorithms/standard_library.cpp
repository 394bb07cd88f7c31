// One thread, with the standard library where it has the algorithm, and else a plain loop.
#include "tasks.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

namespace cleat::bench {
namespace {

template <typename Work>
Entry returning(Work work) {
    const auto value = std::make_shared<decltype(work())>();
    return {[=] { *value = work(); }, [=] { return as_returned(*value); }};
}

/// The bounds are constants here, so the compiler needs no division.
template <typename T>
void count_bins(std::span<T> x, std::span<std::uint64_t> counts) {
    constexpr auto range = histogram_range<T>();
    std::ranges::fill(counts, 0);
    for (const T element : x) {
        if (element >= range[0] && element < range[1]) {
            constexpr auto bins = static_cast<decltype(range)::value_type>(histogram_bins);
            ++counts[static_cast<std::size_t>((element - range[0]) * bins / (range[1] - range[0]))];
        }
    }
}

template <typename T>
std::size_t total_by_key(std::span<T> keys, std::span<T> values, std::span<T> unique_keys,
                         std::span<T> totals) {
    std::size_t stretches = 0;
    for (std::size_t i = 0; i < keys.size(); ++stretches) {
        const T key = keys[i];
        T total = 0;
        for (; i < keys.size() && keys[i] == key; ++i) {
            total = static_cast<T>(total + values[i]);
        }
        unique_keys[stretches] = key;
        totals[stretches] = total;
    }
    return stretches;
}

template <typename T>
void sort_pairs(std::span<T> keys, std::span<T> values, std::span<T> sorted_keys,
                std::span<T> sorted_values) {
    using Pair = std::pair<T, T>;
    std::vector<Pair> pairs(keys.size());
    std::ranges::transform(keys, values, pairs.begin(), [](T key, T value) { return Pair{key, value}; });
    std::ranges::stable_sort(pairs, {}, &Pair::first);
    std::ranges::transform(pairs, sorted_keys.begin(), &Pair::first);
    std::ranges::transform(pairs, sorted_values.begin(), &Pair::second);
}

class StandardLibrary : public Library {
public:
    explicit StandardLibrary(std::size_t capacity) {
        for (std::vector<std::byte>& array : arrays_) {
            array.resize(capacity);
        }
    }

    void write(Array array, const std::byte* bytes, std::size_t size) override {
        std::memcpy(at<std::byte>(array, size).data(), bytes, size);
    }

    void read(Array array, std::byte* bytes, std::size_t size) override {
        std::memcpy(bytes, at<std::byte>(array, size).data(), size);
    }

    Entry entry(const Case& work) override {
        if (work.task > Task::sum) {
            return {};
        }
        return with_type(work.type, [&]<typename T>(T) { return typed_entry<T>(work); });
    }

private:
    template <typename T>
    std::span<T> at(Array array, std::size_t count) {
        return {reinterpret_cast<T*>(arrays_.at(static_cast<std::size_t>(array)).data()), count};
    }

    template <typename T>
    Entry typed_entry(const Case& work) {
        const std::span x = at<T>(Array::x, work.count);
        const std::span y = at<T>(Array::y, work.count);
        const std::span first = at<T>(Array::first, work.count);
        const std::span second = at<T>(Array::second, work.count);
        const std::span counts = at<std::uint64_t>(Array::first, histogram_bins);
        switch (work.task) {
        case Task::fill:
            return {[=] { std::ranges::fill(first, T{7}); }};
        case Task::iota: // std::iota of floats stops counting at 2^24
            return {[=] { std::ranges::generate(first, [i = 0]() mutable { return static_cast<T>(i++); }); }};
        case Task::transform:
            return {[=] {
                std::ranges::transform(x, first.begin(), [](T one) { return static_cast<T>(2 * one + 1); });
            }};
        case Task::reduce:
            return returning([=] { return std::reduce(x.begin(), x.end()); });
        case Task::argmin:
            return returning([=] { return std::ranges::min_element(x) - x.begin(); });
        case Task::scan:
            return {[=] { std::inclusive_scan(x.begin(), x.end(), first.begin()); }};
        case Task::copy_if:
            return returning([=] {
                return std::ranges::copy_if(x, first.begin(), [](T one) { return one < middle<T>(); }).out -
                       first.begin();
            });
        case Task::histogram:
            return {[=] { count_bins(x, counts); }};
        case Task::reduce_by_key:
            return returning([=] { return total_by_key(x, y, first, second); });
        case Task::sort:
            return {.run = [=] { std::ranges::sort(first); },
                    .prepare = [=] { std::ranges::copy(x, first.begin()); }};
        case Task::sort_by_key:
            return {[=] { sort_pairs(x, y, first, second); }};
        default:
            using Sum = std::conditional_t<std::is_floating_point_v<T>, T, std::uint64_t>;
            return returning([=] { return std::accumulate(x.begin(), x.end(), Sum{}); });
        }
    }

    std::array<std::vector<std::byte>, 4> arrays_;
};

} // namespace

std::unique_ptr<Library> standard_library(std::size_t capacity) {
    return std::make_unique<StandardLibrary>(capacity);
}

} // namespace cleat::bench
