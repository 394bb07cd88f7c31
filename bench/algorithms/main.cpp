// bench_algorithms [LOG2_COUNT [TASK...]]: the algorithms beside their peers, on the device of CLEAT_DEVICE.
#include "measure.hpp"
#include "tasks.hpp"

#include <cleat/queue.hpp>

#include <span>

namespace cleat::bench {
namespace {

struct Library {
    std::string name;
    Entries entries;
};

/// The first library is cleat. Each result is compared with its.
void compare_on(Task task, const std::vector<Library>& libraries) {
    const std::string name{task_names.at(static_cast<std::size_t>(task))};
    std::vector<const Entry*> entries;
    std::vector<Contender> contenders;
    for (const Library& library : libraries) {
        if (library.entries.contains(task)) {
            entries.push_back(&library.entries.at(task));
            contenders.push_back(entries.back()->run);
        }
    }
    const bool is_slow = task == Task::sort || task == Task::sort_by_key;
    const std::vector seconds =
        median_seconds(contenders, is_slow ? 3 : 9, [&](std::size_t index) { entries[index]->prepare(); });

    const Words ours = entries[0]->result();
    std::vector<std::string> row{name, milliseconds(seconds[0])};
    std::size_t index = 1;
    for (const Library& peer : std::span{libraries}.subspan(1)) {
        if (peer.entries.contains(task)) {
            require(entries[index]->result() == ours,
                    fmt::format("cleat and {} differ on {}", peer.name, name));
            row.push_back(fmt::format("{} ({})", milliseconds(seconds[index]),
                                      speed_ratio(seconds[0], seconds[index])));
            ++index;
        } else {
            row.emplace_back("none");
        }
    }
    print_row(row);
}

void compare_libraries(const std::vector<std::string>& arguments) {
    const Queue queue{Device::best()};
    const DeviceInfo& device = queue.device().info();
    const bool on_cpu = device.kind == DeviceKind::cpu;
    const int usual_power = on_cpu ? 24 : 28;
    const int power = arguments.empty() ? usual_power : std::clamp(std::stoi(arguments[0]), 2, 30);
    const Inputs inputs = make_inputs(std::size_t{1} << power);

    std::vector<Library> libraries{{"cleat", cleat_entries(queue, inputs)}};
#if CLEAT_BENCH_CUDA
    if (device.platform == "NVIDIA CUDA") {
        libraries.push_back({"CUB", cub_entries(inputs)});
    }
#endif
    libraries.push_back({"Boost.Compute", boost_entries(queue, inputs)});
    if (libraries.size() == 2) {
        libraries.push_back({"std, one thread", standard_entries(inputs)});
    }

    std::vector<std::string> columns{"Algorithm"};
    std::ranges::transform(libraries, std::back_inserter(columns), &Library::name);
    print_header(
        fmt::format("2^{} uint32 on {}; in brackets, how many times as fast cleat is", power, device.name),
        columns);
    for (std::size_t task = 0; task < task_names.size(); ++task) {
        if (arguments.size() < 2 || std::ranges::count(arguments, task_names.at(task)) != 0) {
            compare_on(static_cast<Task>(task), libraries);
        }
    }
}

} // namespace
} // namespace cleat::bench

int main(int argc, char** argv) {
    return cleat::bench::run_benchmark([&] { cleat::bench::compare_libraries({argv + 1, argv + argc}); });
}
