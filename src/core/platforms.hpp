// What the loader offers, with the reason for whatever cannot be used.
#pragma once

#include <cleat/device.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cleat::detail {

/// A device that was left out, or a call that failed while devices were listed.
struct PlatformProblem {
    std::string cause;
    std::string help;
    std::optional<DeviceKind>
        left_out; ///< none for a failed call, after which a usable device may be missing
};

struct Platform {
    std::string name;
    std::vector<Device> devices;
    std::vector<PlatformProblem> problems;
};

/// In the loader's order. Throws if there is no loader.
std::vector<Platform> survey_platforms();

inline constexpr std::string_view pocl_platform = "Portable Computing Language";

bool is_nvidia(const DeviceInfo& device);
bool is_pocl(const DeviceInfo& device);
bool is_pocl_before(int version, const DeviceInfo& device);
bool is_rusticl(const DeviceInfo& device);
bool is_rusticl_before(int version, const DeviceInfo& device);

/// Before Mesa 25, llvmpipe silently leaves a work-item's loops after 65,535 turns in all.
bool limits_loop_turns(const DeviceInfo& device);

std::string_view kind_name(DeviceKind kind);

} // namespace cleat::detail
