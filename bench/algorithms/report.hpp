// The tables of a sweep.
#pragma once

#include "tasks.hpp"

#include <span>
#include <string>

namespace cleat::bench {

/// One case, done by cleat and by a peer.
struct Cell {
    Case work;
    double our_seconds;
    double peer_seconds;

    double speed() const { return peer_seconds / our_seconds; }
};

/// For each task and count, the geometric mean of the speeds on random data; and the worst cells of any data.
void print_summary(const std::string& title, std::span<const Cell> cells);

/// Every speed, with cleat's time.
void print_cells(const std::string& title, std::span<const Cell> cells);

} // namespace cleat::bench
