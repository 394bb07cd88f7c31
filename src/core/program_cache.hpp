#pragma once

#include "core/signature.hpp"

#include <cleat/device.hpp>

#include <filesystem>

namespace cleat::detail {

/// Some drivers lose the parameters' names and types in a binary, so they are stored beside it.
struct CachedProgram {
    std::vector<std::uint8_t> binary; ///< may be empty, and then the source is built again
    std::vector<Signature> signatures;
    bool is_own_twin = false;           ///< see ProgramState::sliced_twin()
    std::vector<std::uint32_t> answers; ///< all that is kept of a probe: see type_probe.hpp
};

/// The file that holds one build of one source for one version of one driver. The cache only saves time,
/// so any trouble with it is a miss.
class CacheEntry {
public:
    CacheEntry(const DeviceInfo& device, std::string_view source, std::string_view flags);

    /// False if the cache is off, or if the build depends on more than its source and flags.
    bool usable() const { return path_.has_value(); }

    std::optional<CachedProgram> load() const;
    void store(const CachedProgram& program) const;

private:
    std::optional<std::filesystem::path> path_;
};

} // namespace cleat::detail
