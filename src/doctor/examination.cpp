#include "doctor/examination.hpp"

#include "base/environment.hpp"
#include "core/platforms.hpp"
#include "core/shared_library.hpp"
#include "doctor/isolation.hpp"
#include "doctor/steps.hpp"

#include <cleat/error.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace cleat::doctor {
namespace {

Findings examine_loader() {
    const detail::SharedLibrary loader{detail::opencl_loader_name};
    if (!loader.failure().empty()) {
        return {{Status::problem, "loader", "there is no OpenCL loader that loads: " + loader.failure(),
                 "install one (Debian: ocl-icd-libopencl1)"}};
    }
    return {{Status::ok, "loader", loader.file_of("clGetPlatformIDs")}};
}

const char* advice_on_empty(const std::string& platform) {
    const DeviceInfo missing_device{.platform = platform};
    if (detail::is_rusticl(missing_device)) {
        return "rusticl offers only the drivers named in RUSTICL_ENABLE, such as radeonsi, iris or llvmpipe";
    }
    if (detail::is_pocl(missing_device)) {
        return "correct or unset POCL_DEVICES";
    }
    return "if this machine has hardware for it, check that its kernel module is loaded and that this user "
           "may open "
           "its device node; if not, this is harmless";
}

/// Has one finding of the topic "device" for each usable device, in the order of usable_devices().
Findings examine_platforms() {
    Findings findings;
    for (const detail::Platform& platform : detail::survey_platforms()) {
        for (const detail::PlatformProblem& problem : platform.problems) {
            findings.push_back({Status::problem, "platform",
                                fmt::format("'{}': {}", platform.name, problem.cause), problem.help});
        }
        if (platform.devices.empty() && platform.problems.empty()) {
            findings.push_back({Status::warning, "platform", fmt::format("'{}' has no device", platform.name),
                                advice_on_empty(platform.name)});
        }
        for (const Device& device : platform.devices) {
            findings.push_back({Status::ok, "device",
                                fmt::format("'{}' on the platform '{}'", device.info().name, platform.name)});
        }
    }
    if (findings.empty()) {
        findings.push_back(
            {Status::problem, "platform", "the loader offers no platform, which programs see as error -1001",
             base::environment("OCL_ICD_FILENAMES")
                 ? "mend the drivers above; Debian's loader ignores OCL_ICD_FILENAMES and needs an .icd file"
                 : "mend the drivers above; one that loads may still lack its hardware or its kernel "
                   "module"});
    }
    return findings;
}

/// Throws unless there are as many as examine_platforms() found, so that each has the same index.
std::vector<Device> usable_devices(std::size_t expected) {
    std::vector<Device> devices;
    std::string problems;
    for (const detail::Platform& platform : detail::survey_platforms()) {
        devices.insert(devices.end(), platform.devices.begin(), platform.devices.end());
        for (const detail::PlatformProblem& problem : platform.problems) {
            problems += "; " + problem.cause;
        }
    }
    if (devices.size() != expected) {
        throw Error{
            fmt::format("the number of devices changed from {} to {}{}", expected, devices.size(), problems)};
    }
    return devices;
}

} // namespace

std::size_t examine(const std::function<void(const Finding&)>& report) {
    const auto reported = [&](Findings findings) {
        std::ranges::for_each(findings, report);
        return findings;
    };
    const Findings loader = reported(isolated("loader", "loading it", examine_loader));
    reported(examine_development_files());
    reported(examine_driver_files());
    reported(examine_device_nodes("/dev"));
    if (loader.front().status != Status::ok) {
        return 0;
    }

    Findings devices = reported(isolated("platform", "listing the platforms", examine_platforms));
    std::erase_if(devices, [](const Finding& finding) { return finding.topic != "device"; });
    std::size_t working = 0;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        const auto test = [&] { return self_test(usable_devices(devices.size())[index]); };
        const Findings results =
            reported(isolated("self-test", "computing on " + devices[index].message, test));
        working += results.front().status == Status::ok ? 1U : 0U;
    }
    return working;
}

} // namespace cleat::doctor
