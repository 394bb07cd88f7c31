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
            row.push_back(peer_time(seconds[0], seconds[index]));
            ++index;
        } else {
            row.emplace_back("none");
        }
    }
    print_row(row);
}

} // namespace

void run(const Queue& queue, const Arguments& arguments) {
    const std::uint64_t power =
        std::clamp<std::uint64_t>(count_in(arguments, on_cpu(queue) ? 24 : 28), 2, 30);
    const Inputs inputs = make_inputs(std::size_t{1} << power);

    std::vector<Library> libraries{{"cleat", cleat_entries(queue, inputs)}};
#if CLEAT_BENCH_CUDA
    if (queue.device().info().platform == "NVIDIA CUDA") {
        libraries.push_back({"CUB", cub_entries(inputs)});
    }
#endif
    libraries.push_back({"Boost.Compute", boost_entries(queue, inputs)});
    if (libraries.size() == 2) {
        libraries.push_back({"std, one thread", standard_entries(inputs)});
    }

    std::vector<std::string> columns{fmt::format("2^{} uint32", power)};
    std::ranges::transform(libraries, std::back_inserter(columns), &Library::name);
    print_header(columns);
    for (std::size_t task = 0; task < task_names.size(); ++task) {
        if (arguments.size() < 2 || std::ranges::count(arguments, task_names.at(task)) != 0) {
            compare_on(static_cast<Task>(task), libraries);
        }
    }
}

} // namespace cleat::bench
