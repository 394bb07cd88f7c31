#pragma once

#include <filesystem>

namespace cleat::runner {

/// Notes a kernel's source as an input of the command, with the files that it includes by name.
void note_sources_as_inputs(const std::filesystem::path& source);

} // namespace cleat::runner
