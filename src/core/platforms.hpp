// What the loader offers, with the reason for whatever cannot be used.
#pragma once

#include <cleat/device.hpp>

#include <string>
#include <vector>

namespace cleat::detail {

struct Platform {
    std::string name;
    std::vector<Device> devices;
    std::vector<std::string> problems; ///< devices that were left out, or why none could be listed
    bool has_failed = false; ///< one of the problems is a failed call, so a usable device may be missing
};

/// In the loader's order. Throws if there is no loader.
std::vector<Platform> survey_platforms();

inline constexpr std::string_view pocl_platform = "Portable Computing Language";

bool is_nvidia(const DeviceInfo& device);
bool is_pocl(const DeviceInfo& device);
bool is_rusticl(const DeviceInfo& device);

/// Mesa's llvmpipe silently leaves a work-item's loops after 65,535 turns in all.
bool limits_loop_turns(const DeviceInfo& device);

std::string_view kind_name(DeviceKind kind);

} // namespace cleat::detail
