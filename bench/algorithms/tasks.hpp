// The work that each library is timed on. nvcc reads this file too.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>

namespace cleat {
class Queue;
}

namespace cleat::bench {

/// A task reads the arrays `x` and `y`, and writes `first` and `second`. All four hold the case's type.
enum class Task {
    fill,          ///< first = 7
    iota,          ///< first = 0, 1, 2 and so on
    transform,     ///< first = 2 * x + 1
    reduce,        ///< returns the total of x
    argmin,        ///< returns the place of the lowest of x
    scan,          ///< first = the inclusive totals of x
    copy_if,       ///< first = those of x that are below middle(); returns their number
    histogram,     ///< first = the counts of x in 256 bins across histogram_range()
    reduce_by_key, ///< first = the keys in x, second = their totals of y; returns their number
    sort,          ///< first = x in order
    sort_by_key,   ///< first = x in order, second = y moved along
    sum,           ///< returns the sum of x: cleat's is exact, and a peer's is rounded or has 64 bits

    // The further tasks. Indexes, offsets and lengths are uint32.
    fused_reduce,    ///< returns the total of x[i] * y[i]
    fused_sum,       ///< returns the sum of the products of x's two halves, so it reads what `sum` does
    gather,          ///< first[i] = x[y[i]], where y is a random permutation
    scatter,         ///< first[y[i]] = x[i]
    lower_bound,     ///< first = the places of y in x, which is sorted
    unique,          ///< first = the keys in x; returns their number
    run_lengths,     ///< the same, and second = their lengths
    count_if,        ///< returns how many of x are below middle()
    partition,       ///< first = those, and then the others; returns their number
    merge,           ///< first = x in order; its two halves are sorted
    top_k,           ///< first = the top_count highest of x, and second = their places
    nth_element,     ///< returns the median of x
    reduce_segments, ///< first = the totals of x's segments, whose offsets are y
    scan_segments,   ///< first = their inclusive totals; a peer is given each element's segment too
    sort_segments,   ///< first = x with each segment in order
    uniform,         ///< first = Philox's floats
    reduce_vectors,  ///< returns the last lane of the total of x, taken as vectors of four
    scan_vectors,    ///< first = their inclusive totals
    sort_records,    ///< first = x, taken as records of four, in the order of the second member
};

enum class Type { uint8, uint16, uint32, uint64, float32, float64 };

/// What x holds. For reduce_by_key, unique and run_lengths, it has stretches of 16 on average, of 1,000, or
/// of 1.
enum class Data {
    random,
    constant, ///< but for one element in a thousand
    sorted,

    // Random elements in segments, whose lengths are even from 0 to twice the mean.
    tiny,   ///< a mean of 16
    medium, ///< of 1,000
    large,  ///< of 30,000
    skewed, ///< of 4, but one segment has half of all elements
};

inline constexpr std::array<std::string_view, 31> task_names{
    "fill",          "iota",          "transform",    "reduce",         "argmin",
    "scan",          "copy_if",       "histogram",    "reduce_by_key",  "sort",
    "sort_by_key",   "sum",           "fused_reduce", "fused_sum",      "gather",
    "scatter",       "lower_bound",   "unique",       "run_lengths",    "count_if",
    "partition",     "merge",         "top_k",        "nth_element",    "reduce_segments",
    "scan_segments", "sort_segments", "uniform",      "reduce_vectors", "scan_vectors",
    "sort_records"};
inline constexpr std::array<std::string_view, 6> type_names{"uint8",  "uint16", "uint32",
                                                            "uint64", "float",  "double"};
inline constexpr std::array<std::string_view, 7> data_names{"random", "constant", "sorted", "tiny",
                                                            "medium", "large",    "skewed"};

struct Case {
    Task task;
    Type type;
    Data data;
    std::size_t count;
    std::size_t segments = 0;
};

inline constexpr std::size_t top_count = 100;

struct Record {
    std::uint32_t before;
    std::uint32_t key;
    std::uint32_t after[2];
};

/// Returns visitor(T{}), where T is the C++ type.
template <typename Visitor>
auto with_type(Type type, const Visitor& visitor) {
    switch (type) {
    case Type::uint8:
        return visitor(std::uint8_t{});
    case Type::uint16:
        return visitor(std::uint16_t{});
    case Type::uint32:
        return visitor(std::uint32_t{});
    case Type::uint64:
        return visitor(std::uint64_t{});
    case Type::float32:
        return visitor(float{});
    default:
        return visitor(double{});
    }
}

inline std::size_t size_of(Type type) {
    return with_type(type, [](auto zero) { return sizeof zero; });
}

inline bool takes_narrow_types(Task task) {
    return task == Task::fill || task == Task::transform || task == Task::argmin || task == Task::histogram ||
           task == Task::sum;
}

/// The second sweep has the further tasks, and narrow types in totals, copies and sorts.
inline bool is_further(Task task, Type type) {
    return task > Task::sum || (size_of(type) < 4 && !takes_narrow_types(task));
}

inline bool has_stretches(Task task) {
    return task == Task::reduce_by_key || task == Task::unique || task == Task::run_lengths;
}

inline bool has_segments(Task task) {
    return task >= Task::reduce_segments && task <= Task::sort_segments;
}

inline bool has_second_array(Task task) {
    return task == Task::reduce_by_key || task == Task::sort_by_key || task == Task::fused_reduce ||
           task == Task::lower_bound;
}

/// Random integers cover their type, and random floats are from -1 to 1.
template <typename T>
constexpr T middle() {
    return std::is_floating_point_v<T> ? T{0} : static_cast<T>(std::uint64_t{1} << (8 * sizeof(T) - 1));
}

inline constexpr std::size_t histogram_bins = 256;

/// The lower and the upper bound. Every element of x is below the upper one.
template <typename T>
constexpr auto histogram_range() {
    if constexpr (std::is_floating_point_v<T>) {
        return std::array<T, 2>{-1, 1};
    } else {
        return std::array<decltype(+T{}), 2>{0, sizeof(T) == 1 ? 256 : sizeof(T) == 2 ? 65'536 : 1'000'000};
    }
}

/// An integer modulo 2^64, or else a floating-point number.
struct Returned {
    std::uint64_t integer = 0;
    double real = 0;
};

template <typename T>
Returned as_returned(T value) {
    if constexpr (std::is_floating_point_v<T>) {
        return {0, static_cast<double>(value)};
    } else {
        return {static_cast<std::uint64_t>(value), 0};
    }
}

/// One library's way to do a case. Data starts and ends on the device, but a count or a single value comes
/// back to the host.
struct Entry {
    std::function<void()> run; ///< returns when the work has ended; empty if the library cannot do it
    std::function<Returned()> returned = [] { return Returned{}; };
    std::function<void()> prepare = [] {}; ///< not timed: puts back what a sort has changed
    std::size_t histogram_count_size = sizeof(std::uint64_t);
};

enum class Array { x, y, first, second };

class Library {
public:
    Library() = default;
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    virtual ~Library() = default;

    virtual void write(Array array, const std::byte* bytes, std::size_t size) = 0;
    virtual void read(Array array, std::byte* bytes, std::size_t size) = 0;
    virtual Entry entry(const Case& work) = 0;
};

/// Each of a library's arrays has `capacity` bytes.
std::unique_ptr<Library> cleat_library(const Queue& queue, std::size_t capacity);
std::unique_ptr<Library> boost_library(const Queue& queue, std::size_t capacity);
std::unique_ptr<Library> cub_library(std::size_t capacity, bool maps_results);
std::unique_ptr<Library> standard_library(std::size_t capacity);

} // namespace cleat::bench
