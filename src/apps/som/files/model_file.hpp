// A map as it is stored: model.json and codebook.npy in one folder.
#pragma once

#include "apps/som/files/columns.hpp"
#include "apps/som/model.hpp"
#include "apps/som/training_options.hpp"

#include <filesystem>

namespace cleat::som {

struct StoredModel {
    Model model;
    std::vector<Column> columns; ///< of the training data
};

/// Makes the folder hold no map, until save_model().
void remove_description(const std::filesystem::path& folder);

/// Call remove_description() first, or an earlier map's could stand beside this map's codebook. `options` and
/// `placement` are recorded for people; loading ignores them.
void save_model(const std::filesystem::path& folder, const StoredModel& stored,
                const TrainingOptions& options, const Placement& placement);

/// Throws where the folder holds no map, a damaged one, or one from a later version.
StoredModel load_model(const std::filesystem::path& folder);

} // namespace cleat::som
