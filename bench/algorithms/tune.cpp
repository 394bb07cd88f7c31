// tune_algorithms WORD...: times other values for src/algorithms/common/tuning.cpp, on the device of
// CLEAT_DEVICE. The words choose cases, as for bench_algorithms. Each line of the input is one trial, such as
// "words=31 look_back=256"; "portable" starts it from the values for other vendors' GPUs.
#include "algorithms/common/tuning.hpp"
#include "cases.hpp"
#include "measure.hpp"
#include "portable.hpp"

#include <iostream>
#include <map>
#include <sstream>

namespace cleat::bench {
namespace {

using detail::TileShape;
using detail::Tuning;

TileShape& shape_for(Task task, Tuning& tuning) {
    const std::map<Task, TileShape Tuning::*> shapes{{Task::reduce, &Tuning::reduce},
                                                     {Task::argmin, &Tuning::extreme},
                                                     {Task::scan, &Tuning::scan},
                                                     {Task::copy_if, &Tuning::copy_if},
                                                     {Task::histogram, &Tuning::histogram},
                                                     {Task::reduce_by_key, &Tuning::reduce_by_key},
                                                     {Task::sort, &Tuning::sort},
                                                     {Task::sort_by_key, &Tuning::sort_by_key},
                                                     {Task::fused_reduce, &Tuning::reduce},
                                                     {Task::lower_bound, &Tuning::search},
                                                     {Task::unique, &Tuning::copy_if},
                                                     {Task::run_lengths, &Tuning::reduce_by_key},
                                                     {Task::count_if, &Tuning::extreme},
                                                     {Task::partition, &Tuning::copy_if},
                                                     {Task::merge, &Tuning::merge_path},
                                                     {Task::nth_element, &Tuning::extreme},
                                                     {Task::reduce_segments, &Tuning::reduce_segments},
                                                     {Task::scan_segments, &Tuning::scan_segments},
                                                     {Task::sort_segments, &Tuning::sort_segments},
                                                     {Task::reduce_vectors, &Tuning::reduce},
                                                     {Task::scan_vectors, &Tuning::scan}};
    return tuning.*(shapes.contains(task) ? shapes.at(task) : &Tuning::transform);
}

Tuning tuning_of(const std::string& trial, Task task, const Device& device) {
    Tuning tuning = detail::tuning_for(device.info());
    TileShape& shape = shape_for(task, tuning);
    const std::map<std::string, unsigned*> values{{"group_size", &shape.group_size},
                                                  {"words", &shape.words},
                                                  {"registers", &shape.registers},
                                                  {"short_words", &shape.short_words},
                                                  {"look_back", &tuning.look_back},
                                                  {"few_tiles", &tuning.few_tiles},
                                                  {"sharing_groups", &tuning.sharing_groups},
                                                  {"searching_groups", &tuning.searching_groups},
                                                  {"counter_bytes", &tuning.counter_bytes},
                                                  {"merged_keys", &tuning.merged_keys},
                                                  {"merge_ways", &tuning.merge_ways},
                                                  {"merge_group_size", &tuning.merge.group_size},
                                                  {"merge_words", &tuning.merge.words}};
    std::istringstream settings{trial};
    for (std::string setting; settings >> setting;) {
        const std::string name = setting.substr(0, setting.find('='));
        if (setting == "portable") {
            tuning = detail::tuning_for(as_portable(device).info());
        } else if (values.contains(name) && name != setting) {
            *values.at(name) = static_cast<unsigned>(std::stoul(setting.substr(name.size() + 1)));
        } else {
            throw std::invalid_argument{fmt::format("'{}' sets no tuning value", setting)};
        }
    }
    return tuning;
}

} // namespace

void run(const Queue& queue, const Arguments& arguments) {
    const std::vector cases = cases_named(arguments, {10'000'000});
    std::vector<std::vector<std::string>> rows{{""}};
    for (std::string trial; std::getline(std::cin, trial);) {
        rows.push_back({trial});
    }
    const std::unique_ptr usual = cleat_library(queue, capacity_for(cases));
    const std::unique_ptr tried = cleat_library(queue, capacity_for(cases));
    Workbench workbench{capacity_for(cases)};

    std::vector<std::string> columns{"Trial, in µs"};
    for (const Case& named : cases) {
        const Case work = workbench.load(named, std::array{usual.get(), tried.get()});
        columns.push_back(fmt::format("{} {}", name_of(work), work.count));
        const Entry expected = usual->entry(work);
        expected.prepare();
        expected.run();
        for (std::vector<std::string>& row : rows) {
            const detail::TuningOverride trial{tuning_of(row.front(), work.task, queue.device())};
            const Entry entry = tried->entry(work);
            try {
                const double seconds = median_seconds(
                    {entry.run}, 1, [&](std::size_t) { entry.prepare(); }, 3 * runs_for(work))[0];
                require(workbench.agree(work, {*usual, expected}, {*tried, entry}), row.front());
                row.push_back(fmt::format("{:.1f}", 1e6 * seconds));
            } catch (const Error& error) { // such as a tile that does not fit
                const std::string_view message = error.what();
                row.emplace_back(message.substr(0, message.find('\n')));
            }
        }
    }
    print_header(columns);
    std::ranges::for_each(rows, print_row);
}

} // namespace cleat::bench
