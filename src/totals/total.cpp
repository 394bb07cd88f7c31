#include "totals/total.hpp"

#include "core/access.hpp"
#include "flow/team_state.hpp"

namespace cleat::totals {

std::vector<DeviceShare> name_shares(const Team& team, std::span<const std::uint64_t> counts) {
    std::vector<DeviceShare> shares;
    shares.reserve(counts.size());
    for (std::size_t index = 0; index < counts.size(); ++index) {
        if (counts[index] != 0 || !detail::Access::state(team).reserve(index)) {
            shares.push_back({team.devices()[index].info().name, counts[index]});
        }
    }
    return shares;
}

} // namespace cleat::totals
