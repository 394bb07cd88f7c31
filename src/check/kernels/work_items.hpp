#pragma once

#include "check/model/command.hpp"

#include <fmt/format.h>

namespace cleat::check::kernels {

/// Names the work-items of a launch, which a twin numbers group by group.
class WorkItems {
public:
    WorkItems(const Launch& launch, Size3 local) : launch_{launch}, local_{launch.local.value_or(local)} {
        for (std::size_t& size : local_) {
            size = std::max<std::size_t>(size, 1);
        }
    }

    std::uint64_t group_size() const { return local_[0] * local_[1] * local_[2]; }
    std::uint64_t group_of(std::uint64_t worker) const { return worker / group_size(); }
    std::uint64_t beside(std::uint64_t worker, std::uint64_t lane) const {
        return group_of(worker) * group_size() + lane;
    }

    /// By its global id: "work-item 7", "work-item (3, 4)".
    std::string name(std::uint64_t worker) const {
        const std::vector<std::uint64_t> id = global_id(worker);
        return id.size() == 1 ? fmt::format("work-item {}", id[0])
                              : fmt::format("work-item ({})", fmt::join(id, ", "));
    }

    /// Its place when the launch is counted row by row.
    std::uint64_t linear_id(std::uint64_t worker) const {
        const std::vector<std::uint64_t> id = global_id(worker);
        std::uint64_t linear = 0;
        for (std::size_t dimension = id.size(); dimension-- > 0;) {
            linear = linear * launch_.global[dimension] + id[dimension];
        }
        return linear;
    }

private:
    std::vector<std::uint64_t> global_id(std::uint64_t worker) const {
        std::uint64_t group = group_of(worker);
        std::uint64_t lane = worker % group_size();
        std::vector<std::uint64_t> id;
        for (std::size_t dimension = 0; dimension < launch_.dimensions; ++dimension) {
            const std::uint64_t groups =
                (launch_.global[dimension] + local_[dimension] - 1) / local_[dimension];
            const std::uint64_t first = group % groups * local_[dimension];
            const std::uint64_t width =
                std::min<std::uint64_t>(local_[dimension], launch_.global[dimension] - first);
            id.push_back(launch_.offset[dimension] + first + lane % width);
            group /= groups;
            lane /= width;
        }
        return id;
    }

    const Launch& launch_;
    Size3 local_;
};

} // namespace cleat::check::kernels
