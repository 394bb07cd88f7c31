// tune_algorithms LOG2_COUNT: times tile shapes for src/algorithms/common/tuning.cpp, on the device of
// CLEAT_DEVICE. Each line of its input is one trial: TASK GROUP_SIZE WORDS REGISTERS.
#include "algorithms/common/tuning.hpp"
#include "measure.hpp"
#include "tasks.hpp"

#include <cleat/cleat.hpp>

#include <iostream>

namespace cleat::bench {
namespace {

using detail::Tuning;

/// In the order of the tasks.
constexpr std::array tuned_shapes{&Tuning::transform,     &Tuning::reduce,  &Tuning::extreme,
                                  &Tuning::scan,          &Tuning::copy_if, &Tuning::histogram,
                                  &Tuning::reduce_by_key, &Tuning::sort,    &Tuning::sort_by_key};

std::size_t task_named(const std::string& name) {
    const auto* const found = std::ranges::find(task_names, name);
    if (found == task_names.end()) {
        throw std::invalid_argument{fmt::format("'{}' is none of {}", name, fmt::join(task_names, ", "))};
    }
    return static_cast<std::size_t>(found - task_names.begin());
}

} // namespace

void run(const Queue& queue, const Arguments& arguments) {
    const std::uint64_t power = std::clamp<std::uint64_t>(count_in(arguments, 24), 2, 30);
    const Inputs inputs = make_inputs(std::size_t{1} << power);
    const Entries entries = cleat_entries(queue, inputs);
    print_header({"Task", "Group size", "Words", "Registers", "Time"});

    std::string name;
    detail::TileShape shape{};
    while (std::cin >> name >> shape.group_size >> shape.words >> shape.registers) {
        const std::size_t task = task_named(name);
        Tuning tuning = detail::tuning_for(queue.device().info());
        tuning.*tuned_shapes.at(task) = shape;
        const detail::TuningOverride trial{tuning};
        const Entry& entry = entries.at(static_cast<Task>(task));
        const double seconds = median_seconds({entry.run}, 5, [&](std::size_t) { entry.prepare(); })[0];
        print_row({name, std::to_string(shape.group_size), std::to_string(shape.words),
                   std::to_string(shape.registers), milliseconds(seconds)});
    }
}

} // namespace cleat::bench
