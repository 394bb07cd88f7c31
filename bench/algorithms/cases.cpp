#include "cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <utility>

namespace cleat::bench {
namespace {

/// The places in `names` of those among `words`, or all places if there is none.
template <typename Kind>
std::vector<Kind> chosen(std::span<const std::string_view> names, std::vector<std::string>& words) {
    std::vector<Kind> all;
    std::vector<Kind> named;
    for (std::size_t place = 0; place < names.size(); ++place) {
        all.push_back(static_cast<Kind>(place));
        if (std::erase(words, names[place]) != 0) {
            named.push_back(all.back());
        }
    }
    return named.empty() ? all : named;
}

std::size_t count_named(const std::string& word) {
    char* end = nullptr;
    const double count = std::strtod(word.c_str(), &end);
    if (*end != '\0' || std::isnan(count) || count < 2 || count > std::numeric_limits<int>::max()) {
        throw std::invalid_argument{fmt::format("'{}' is no count from 2 to 2^31 - 1, and none of {}, {}, {}",
                                                word, fmt::join(task_names, ", "),
                                                fmt::join(type_names, ", "), fmt::join(data_names, ", "))};
    }
    return static_cast<std::size_t>(count);
}

bool is_timed(Task task, Type type, Data data) {
    if (has_segments(task) != (data >= Data::tiny)) {
        return false;
    }
    if (!is_further(task, type)) {
        return data == Data::random || task == Task::argmin ||
               (task >= Task::copy_if && task <= Task::sort_by_key);
    }
    if (data != Data::random && !has_segments(task) && !has_stretches(task)) {
        return false;
    }
    if (task <= Task::sum) {
        return task == Task::reduce || task == Task::scan || task == Task::copy_if || task == Task::sort;
    }
    if (task >= Task::uniform) {
        return type == (task == Task::sort_records ? Type::uint32 : Type::float32);
    }
    return type == (task == Task::fused_sum ? Type::float32 : Type::uint32) || type == Type::float64;
}

/// 64 random bits for each number.
std::uint64_t scrambled(std::uint64_t number) {
    for (int round = 0; round < 3; ++round) {
        number = (number + 1) * 0x9e3779b97f4a7c15U;
        number ^= number >> 32;
    }
    return number;
}

std::vector<std::uint32_t> offsets_of(const Case& work) {
    constexpr std::array<std::size_t, 4> means{16, 1000, 30'000, 4};
    const std::size_t mean =
        means.at(static_cast<std::size_t>(work.data) - static_cast<std::size_t>(Data::tiny));
    bool lacks_huge = work.data == Data::skewed;
    std::vector<std::uint32_t> offsets{0};
    while (offsets.back() < work.count) {
        const bool is_huge = offsets.back() > work.count / 4 && std::exchange(lacks_huge, false);
        const std::size_t length = is_huge ? work.count / 2 : scrambled(offsets.size()) % (2 * mean + 1);
        offsets.push_back(static_cast<std::uint32_t>(std::min(offsets.back() + length, work.count)));
    }
    return offsets;
}

/// Where a random permutation of `count` elements takes `index`. Each step is one of the next power of two.
std::uint32_t permuted(std::uint64_t index, std::uint64_t count) {
    const std::uint64_t mask = std::bit_ceil(count) - 1;
    do {
        for (int round = 0; round < 3; ++round) {
            index = (index + 1) * 0x9e3779b97f4a7c15U & mask;
            index ^= index >> (std::popcount(mask) + 1) / 2;
        }
    } while (index >= count);
    return static_cast<std::uint32_t>(index);
}

/// Where x[i] lies in its range, in units of 2^-64.
std::uint64_t fraction_at(const Case& work, std::size_t i) {
    const std::uint64_t step = UINT64_MAX / work.count;
    if (has_stretches(work.task)) {
        // Stretches start at a random place in each block of this many.
        const std::size_t block = work.data == Data::random ? 16 : work.data == Data::constant ? 1000 : 1;
        return scrambled(i / block + (i % block >= scrambled(~(i / block)) % block ? 1 : 0));
    }
    if (work.task == Task::merge) {
        return i % (work.count / 2) * 2 * step + scrambled(i) % (2 * step);
    }
    if (work.data == Data::sorted || work.task == Task::lower_bound) {
        return i * step + scrambled(i) % step;
    }
    return work.data == Data::constant && scrambled(~i) % 1000 != 0 ? 0x4321'8765'cba9'0fedU : scrambled(i);
}

/// A float keeps one bit less than it could, so that every library finds its histogram bin exactly.
template <typename T>
T element_at(std::uint64_t fraction, Task task) {
    if constexpr (std::is_floating_point_v<T>) {
        constexpr int digits = std::numeric_limits<T>::digits;
        return static_cast<T>(fraction >> (64 - digits)) * std::numeric_limits<T>::epsilon() - 1;
    } else if (task == Task::histogram) {
        return static_cast<T>((fraction >> 32) * static_cast<std::uint64_t>(histogram_range<T>()[1]) >> 32);
    } else {
        return static_cast<T>(fraction >> (64 - 8 * sizeof(T)));
    }
}

template <typename T, typename Element>
void generate(std::byte* bytes, std::size_t count, const Element& element) {
    auto* elements = reinterpret_cast<T*>(bytes);
#pragma omp parallel for if (count > 1'000'000)
    for (std::size_t i = 0; i < count; ++i) {
        elements[i] = element(i);
    }
}

template <typename T>
bool are_close(const std::byte* one, const std::byte* other, std::size_t count, double tolerance) {
    const auto* ours = reinterpret_cast<const T*>(one);
    const auto* theirs = reinterpret_cast<const T*>(other);
    bool close = true;
#pragma omp parallel for reduction(&& : close) if (count > 1'000'000)
    for (std::size_t i = 0; i < count; ++i) {
        if constexpr (std::is_floating_point_v<T>) {
            close = close && static_cast<double>(std::abs(ours[i] - theirs[i])) <= tolerance;
        } else {
            close = close && ours[i] == theirs[i];
        }
    }
    return close;
}

/// How far two totals of `terms` random floats may differ.
double rounding_of(Type type, std::size_t terms) {
    const double epsilon = type == Type::float32 ? 0x1p-23 : 0x1p-52;
    return 4 * epsilon * static_cast<double>(terms);
}

std::vector<std::uint64_t> counts_of(const Workbench::Outcome& outcome) {
    const std::size_t size = outcome.entry.histogram_count_size;
    std::vector<std::byte> bytes(histogram_bins * size);
    outcome.library.read(Array::first, bytes.data(), bytes.size());
    std::vector<std::uint64_t> counts(histogram_bins);
    for (std::size_t bin = 0; bin < histogram_bins; ++bin) {
        std::memcpy(&counts[bin], &bytes[bin * size], size);
    }
    return counts;
}

} // namespace

std::vector<Case> cases_named(std::span<const std::string> words, std::vector<std::size_t> usual_counts) {
    std::vector<std::string> rest{words.begin(), words.end()};
    const bool wants_further = std::erase(rest, "further") != 0;
    const std::vector tasks = chosen<Task>(task_names, rest);
    const std::vector types = chosen<Type>(type_names, rest);
    const std::vector kinds = chosen<Data>(data_names, rest);
    std::vector<std::size_t> counts = rest.empty() ? std::move(usual_counts) : std::vector<std::size_t>{};
    std::ranges::transform(rest, std::back_inserter(counts), count_named);
    std::ranges::sort(counts);
    counts.erase(std::unique(counts.begin(), counts.end()), counts.end());

    std::vector<Case> cases;
    for (const Task task : tasks) {
        for (const Type type : types) {
            for (const Data data : kinds) {
                if (is_timed(task, type, data) && (is_further(task, type) == wants_further ||
                                                   (tasks.size() < task_names.size() && task > Task::sum))) {
                    std::ranges::transform(counts, std::back_inserter(cases), [&](std::size_t count) {
                        return Case{task, type, data, task > Task::sum ? (count + 3) / 4 * 4 : count};
                    });
                }
            }
        }
    }
    if (cases.empty()) {
        throw std::invalid_argument{"those tasks are not timed on such types or data"};
    }
    return cases;
}

std::string name_of(const Case& work) {
    return fmt::format("{} {} {}", task_names.at(static_cast<std::size_t>(work.task)),
                       type_names.at(static_cast<std::size_t>(work.type)),
                       data_names.at(static_cast<std::size_t>(work.data)));
}

std::size_t capacity_for(std::span<const Case> cases) {
    std::size_t capacity = histogram_bins * sizeof(std::uint64_t);
    for (const Case& work : cases) {
        capacity = std::max(capacity, work.count * size_of(work.type));
    }
    return capacity;
}

Case Workbench::load(Case work, std::span<Library* const> libraries) {
    with_type(work.type, [&]<typename T>(T) {
        generate<T>(one_.data(), work.count,
                    [&](std::size_t i) { return element_at<T>(fraction_at(work, i), work.task); });
        if (has_second_array(work.task)) {
            generate<T>(other_.data(), work.count,
                        [&](std::size_t i) { return element_at<T>(scrambled(i + work.count), work.task); });
        }
    });
    const std::size_t size = work.count * size_of(work.type);
    std::size_t second_size = has_second_array(work.task) ? size : 0;
    if (work.task == Task::gather || work.task == Task::scatter) {
        generate<std::uint32_t>(other_.data(), work.count,
                                [&](std::size_t i) { return permuted(i, work.count); });
        second_size = work.count * sizeof(std::uint32_t);
    } else if (has_segments(work.task)) {
        const std::vector offsets = offsets_of(work);
        work.segments = offsets.size() - 1;
        second_size = offsets.size() * sizeof(std::uint32_t);
        std::memcpy(other_.data(), offsets.data(), second_size);
    }
    for (Library* library : libraries) {
        library->write(Array::x, one_.data(), size);
        if (second_size != 0) {
            library->write(Array::y, other_.data(), second_size);
        }
    }
    return work;
}

bool Workbench::agree(const Case& work, const Outcome& ours, const Outcome& theirs) {
    const Returned returned = ours.entry.returned();
    if (returned.integer != theirs.entry.returned().integer ||
        !(std::abs(returned.real - theirs.entry.returned().real) <= rounding_of(work.type, work.count))) {
        return false;
    }
    const auto agree_as = [&](Type type, Array array, std::size_t count, double tolerance) {
        ours.library.read(array, one_.data(), count * size_of(type));
        theirs.library.read(array, other_.data(), count * size_of(type));
        return with_type(
            type, [&]<typename T>(T) { return are_close<T>(one_.data(), other_.data(), count, tolerance); });
    };
    const auto arrays_agree = std::bind_front(agree_as, work.type);
    switch (work.task) {
    case Task::reduce:
    case Task::argmin:
    case Task::sum:
    case Task::fused_reduce:
    case Task::fused_sum:
    case Task::count_if:
    case Task::nth_element:
    case Task::reduce_vectors:
        return true;
    case Task::lower_bound:
        return agree_as(Type::uint32, Array::first, work.count, 0);
    case Task::run_lengths:
        return arrays_agree(Array::first, returned.integer, 0) &&
               agree_as(Type::uint32, Array::second, returned.integer, 0);
    case Task::top_k:
        return arrays_agree(Array::first, top_count, 0) &&
               agree_as(Type::uint32, Array::second, top_count, 0);
    case Task::reduce_segments:
        return arrays_agree(Array::first, work.segments, rounding_of(work.type, work.count));
    case Task::histogram:
        return counts_of(ours) == counts_of(theirs);
    case Task::scan:
    case Task::scan_segments:
    case Task::scan_vectors:
        return arrays_agree(Array::first, work.count, rounding_of(work.type, work.count));
    case Task::copy_if:
    case Task::unique:
        return arrays_agree(Array::first, returned.integer, 0);
    case Task::reduce_by_key:
        return arrays_agree(Array::first, returned.integer, 0) &&
               arrays_agree(Array::second, returned.integer, rounding_of(work.type, 2000));
    default:
        return arrays_agree(Array::first, work.count, 0) &&
               (work.task != Task::sort_by_key || arrays_agree(Array::second, work.count, 0));
    }
}

} // namespace cleat::bench
