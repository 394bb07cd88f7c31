// The work that each library is timed on. nvcc reads this file too.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

namespace cleat {
class Queue;
}

namespace cleat::bench {

using Words = std::vector<std::uint32_t>;

enum class Task {
    transform,     ///< 3 * x + 1 of `random`
    reduce,        ///< the sum of `random`
    argmin,        ///< of `random`
    scan,          ///< inclusive sums of `random`
    copy_if,       ///< the odd ones of `random`
    histogram,     ///< of `bytes`, in 256 bins
    reduce_by_key, ///< sums of `random` under `stretches`; the result is the sums
    sort,          ///< of `random`
    sort_by_key,   ///< of `bytes` under `random`; the result is the values
};

inline constexpr std::array<std::string_view, 9> task_names{
    "transform", "reduce", "argmin", "scan", "copy_if", "histogram", "reduce_by_key", "sort", "sort_by_key"};

inline constexpr std::uint32_t histogram_bins = 256;

struct Inputs {
    Words random;
    Words bytes;     ///< random, and below histogram_bins
    Words stretches; ///< of equal keys, 16 long on average
};

Inputs make_inputs(std::size_t count);

/// One library's way to do a task. Data starts and ends on the device, but a count or a single value comes
/// back to the host.
struct Entry {
    std::function<void()> run; ///< returns when the work has ended
    std::function<Words()> result;
    std::function<void()> prepare = [] {}; ///< not timed: puts back what a sort has changed
};

/// The tasks that a library has an algorithm for. `inputs` has to outlive them.
using Entries = std::map<Task, Entry>;

Entries cleat_entries(const Queue& queue, const Inputs& inputs);
Entries boost_entries(const Queue& queue, const Inputs& inputs);
Entries cub_entries(const Inputs& inputs);
Entries standard_entries(const Inputs& inputs);

} // namespace cleat::bench
