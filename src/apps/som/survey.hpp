// One pass over the rows on the host, for what has to be known before a device sees them.
#pragma once

#include "apps/som/model.hpp"
#include "apps/som/peers.hpp"
#include "apps/som/training_options.hpp"

#include <cmath>

namespace cleat::som {

/// Beyond this size, a value is refused.
inline constexpr float largest_value = 1e30F;

/// About the values that are present.
struct FeatureSummary {
    double count = 0;
    double mean = 0;
    double squared_deviations = 0;
    float least = INFINITY;
    float greatest = -INFINITY;
};

struct Survey {
    std::vector<FeatureSummary> features;
    std::uint64_t missing = 0; ///< values
    std::uint64_t hash = 0;    ///< of all rows, however they are shared out
};

/// Throws where there is no value, where one is too large, or where the peers' rows differ.
Survey survey_rows(const Rows& rows, const Peers& peers);

/// A feature that never changes is only shifted.
Scaling choose_scaling(const Survey& survey, Scale scale);

} // namespace cleat::som
