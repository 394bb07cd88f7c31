// The flags that every compute command takes.
#pragma once

#include <cleat/team.hpp>

namespace CLI {
class App;
}

namespace cleat::cli {

struct ComputeOptions {
    bool json = false;
    std::string device;
    std::optional<std::uint64_t> memory_limit;

    Team team() const { return Team{Device::select(device), {.memory_limit = memory_limit}}; }

    /// For work that lives on one device: the best of those chosen.
    Queue queue() const {
        return Queue{Context{Device::select(device).front(), {.memory_limit = memory_limit}}};
    }
};

/// Parsing fills the result.
std::shared_ptr<const ComputeOptions> declare_compute_options(CLI::App& command);

} // namespace cleat::cli
