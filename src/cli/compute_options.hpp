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

/// A whole number as people type it: "1024000000", "1,024,000,000" or "1.024e9". Anything else is wrong usage
/// of `flag`.
std::uint64_t parse_count(const std::string& flag, const std::string& text);

} // namespace cleat::cli
