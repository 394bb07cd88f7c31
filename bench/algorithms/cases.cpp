#include "cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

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

/// 64 random bits for each number.
std::uint64_t scrambled(std::uint64_t number) {
    for (int round = 0; round < 3; ++round) {
        number = (number + 1) * 0x9e3779b97f4a7c15U;
        number ^= number >> 32;
    }
    return number;
}

/// Where x[i] lies in its range, in units of 2^-64.
std::uint64_t fraction_at(const Case& work, std::size_t i) {
    const std::uint64_t step = UINT64_MAX / work.count;
    if (work.task == Task::reduce_by_key) {
        // Stretches start at a random place in each block of this many.
        const std::size_t block = work.data == Data::random ? 16 : work.data == Data::constant ? 1000 : 1;
        return scrambled(i / block + (i % block >= scrambled(~(i / block)) % block ? 1 : 0));
    }
    if (work.data == Data::sorted) {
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
                if ((size_of(type) >= 4 || takes_narrow_types(task)) &&
                    (data == Data::random || depends_on_data(task))) {
                    std::ranges::transform(counts, std::back_inserter(cases), [&](std::size_t count) {
                        return Case{task, type, data, count};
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

void Workbench::load(const Case& work, std::span<Library* const> libraries) {
    with_type(work.type, [&]<typename T>(T) {
        generate<T>(one_.data(), work.count,
                    [&](std::size_t i) { return element_at<T>(fraction_at(work, i), work.task); });
        if (has_second_array(work.task)) {
            generate<T>(other_.data(), work.count,
                        [&](std::size_t i) { return element_at<T>(scrambled(i + work.count), work.task); });
        }
    });
    const std::size_t size = work.count * size_of(work.type);
    for (Library* library : libraries) {
        library->write(Array::x, one_.data(), size);
        if (has_second_array(work.task)) {
            library->write(Array::y, other_.data(), size);
        }
    }
}

bool Workbench::agree(const Case& work, const Outcome& ours, const Outcome& theirs) {
    const Returned returned = ours.entry.returned();
    if (returned.integer != theirs.entry.returned().integer ||
        !(std::abs(returned.real - theirs.entry.returned().real) <= rounding_of(work.type, work.count))) {
        return false;
    }
    const auto arrays_agree = [&](Array array, std::size_t count, double tolerance) {
        ours.library.read(array, one_.data(), count * size_of(work.type));
        theirs.library.read(array, other_.data(), count * size_of(work.type));
        return with_type(work.type, [&]<typename T>(T) {
            return are_close<T>(one_.data(), other_.data(), count, tolerance);
        });
    };
    switch (work.task) {
    case Task::reduce:
    case Task::argmin:
    case Task::sum:
        return true;
    case Task::histogram:
        return counts_of(ours) == counts_of(theirs);
    case Task::scan:
        return arrays_agree(Array::first, work.count, rounding_of(work.type, work.count));
    case Task::copy_if:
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
