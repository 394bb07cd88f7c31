// The jobs behind `cleat sum` and `cleat dot`.
#pragma once

#include "algorithms/sum/exact_sum.hpp"
#include "flow/ranks.hpp"
#include "io/options.hpp"

#include <cleat/team.hpp>

namespace cleat::totals {

struct DeviceShare {
    std::string device;
    std::uint64_t count;
};

/// One rank's part of a job, or all of it.
struct Total {
    detail::ExactSum sum;
    std::uint64_t count = 0; ///< numbers, or pairs of them
    bool is_integer = false; ///< every number was one, so the sum is given in full
    std::vector<DeviceShare> shares;
    std::vector<std::string> warnings;
};

struct Setting {
    std::function<Team()> make_team; ///< called once the inputs are known to open
    const detail::Ranks& ranks;
    Progress progress;
};

struct NamedInput {
    std::string path;
    io::InputOptions options;
};

/// The sum of one file, or the dot product of two. Ranks share binary files; rank 0 reads text and pipes
/// alone.
Total sum_files(std::span<const NamedInput> files, const Setting& setting);

/// The sum of the doubles 1..count, which are written to device memory piece by piece and then summed there.
Total sum_iota(std::uint64_t count, const Setting& setting);

/// Without a device that stayed in reserve.
std::vector<DeviceShare> name_shares(const Team& team, std::span<const std::uint64_t> counts);

} // namespace cleat::totals
