// A checkpoint is one line of text, and then the codebook as this machine's floats. The line has the format's
// name and version, the training's fingerprint, the epochs done, and a hash of the codebook.
#pragma once

#include "apps/som/som.hpp"

#include <filesystem>

namespace cleat::som {

void save_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

/// Whether a file of that name is cleat's, even if it is damaged, and not another program's.
bool is_own_checkpoint(const std::filesystem::path& path);

/// None if there is no such file. Throws if it is damaged, or from a later version.
std::optional<Checkpoint> load_checkpoint(const std::filesystem::path& path);

} // namespace cleat::som
