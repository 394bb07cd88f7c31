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

    /// By --device or CLEAT_DEVICE.
    bool names_device() const;

    /// For one light pass over a file: with no device named, those that end it soonest.
    Team team_for_one_pass() const;

    /// For a heavy job in a few large pieces: without a CPU that would hold up a GPU, which a note says.
    Team team_for_large_pieces() const;

    /// For work that lives on one device: the best of those chosen.
    Queue queue() const {
        return Queue{Context{Device::select(device).front(), {.memory_limit = memory_limit}}};
    }
};

/// Parsing fills the result.
std::shared_ptr<const ComputeOptions> declare_compute_options(CLI::App& command);

} // namespace cleat::cli
