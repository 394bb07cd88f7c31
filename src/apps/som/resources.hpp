#pragma once

#include "apps/som/peers.hpp"
#include "apps/som/tuning.hpp"

#include <cleat/team.hpp>

namespace cleat::som {

/// What a job runs on.
struct Resources {
    Team team;
    Peers peers;
    /// Is told this process's rows done, over all passes that are to come.
    Progress progress;
    /// Replaces each device's own.
    std::optional<Tuning> tuning;
};

} // namespace cleat::som
