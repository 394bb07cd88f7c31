// bench_algorithms [WORD...]: the algorithms beside a peer, on the device of CLEAT_DEVICE. Names of tasks,
// types and data, and counts such as 3e6, choose cases; see tasks.hpp. The other words are:
//
//     further     the second sweep: expressions, searches, segments, records and narrow totals
//     portable    on NVIDIA, also time the kernels that other vendors' GPUs get
//     mapped      CUB writes a returned number straight to the host's memory, where it would be copied
//     boost       the peer is Boost.Compute, where it would be CUB or one thread of the standard library
//     cells       print every cell, and not their means
#include "cases.hpp"
#include "measure.hpp"
#include "portable.hpp"
#include "report.hpp"

namespace cleat::bench {
namespace {

struct Peer {
    std::string name;
    std::unique_ptr<Library> library;
};

Peer choose_peer(const Queue& queue, bool wants_boost, [[maybe_unused]] bool wants_mapped,
                 std::size_t capacity) {
    if (wants_boost) {
        return {"Boost.Compute", boost_library(queue, capacity)};
    }
#if CLEAT_BENCH_CUDA
    if (queue.device().info().ptx_target != 0) {
        return {"CUB", cub_library(capacity, wants_mapped)};
    }
#endif
    return {"one thread", standard_library(capacity)};
}

/// cleat, on one description of the device.
struct Path {
    std::string title;
    std::unique_ptr<Library> library;
    std::vector<Cell> cells;
};

void time_case(const Case& work, Path& path, const Peer& peer, const Entry& theirs, Workbench& workbench) {
    const Entry ours = path.library->entry(work);
    const std::vector seconds = median_seconds(
        {ours.run, theirs.run}, 3, [&](std::size_t index) { (index == 0 ? ours : theirs).prepare(); },
        runs_for(work));
    require(workbench.agree(work, {*path.library, ours}, {*peer.library, theirs}),
            fmt::format("cleat and {} differ on {} {}", peer.name, name_of(work), work.count));
    path.cells.push_back({work, seconds[0], seconds[1]});
}

} // namespace

void run(const Queue& queue, const Arguments& arguments) {
    Arguments words = arguments;
    const bool wants_portable = std::erase(words, "portable") != 0;
    const bool wants_boost = std::erase(words, "boost") != 0;
    const bool wants_mapped = std::erase(words, "mapped") != 0;
    const bool wants_cells = std::erase(words, "cells") != 0;
    const std::vector cases =
        cases_named(words, on_cpu(queue) ? std::vector<std::size_t>{1'000'000, 10'000'000}
                                         : std::vector<std::size_t>{1000, 10'000, 100'000, 1'000'000,
                                                                    10'000'000, 100'000'000});
    const std::size_t capacity = capacity_for(cases);

    const Peer peer = choose_peer(queue, wants_boost, wants_mapped, capacity);
    std::vector<Path> paths;
    paths.push_back({.title = "Speed over " + peer.name, .library = cleat_library(queue, capacity)});
    if (wants_portable) {
        paths.push_back({.title = "Portable kernels over " + peer.name,
                         .library = cleat_library(Queue{as_portable(queue.device())}, capacity)});
    }
    std::vector<Library*> libraries{peer.library.get()};
    for (const Path& path : paths) {
        libraries.push_back(path.library.get());
    }

    Workbench workbench{capacity};
    for (const Case& named : cases) {
        const Case work = workbench.load(named, libraries);
        if (const Entry theirs = peer.library->entry(work); theirs.run) {
            for (Path& path : paths) {
                time_case(work, path, peer, theirs, workbench);
            }
        }
    }
    if (paths.front().cells.empty()) {
        throw std::invalid_argument{peer.name + " is timed on none of those cases"};
    }
    for (const Path& path : paths) {
        (wants_cells ? print_cells : print_summary)(path.title, path.cells);
    }
}

} // namespace cleat::bench
