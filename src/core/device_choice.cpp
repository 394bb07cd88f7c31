#include "core/device_choice.hpp"

#include "base/environment.hpp"
#include "core/driver.hpp"
#include "core/platforms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <tuple>

namespace cleat {
namespace detail {
namespace {

std::string lower_case(std::string_view text) {
    std::string lowered{text};
    for (char& letter : lowered) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return lowered;
}

bool is_chosen(const DeviceInfo& device, std::size_t index, const std::string& choice) {
    // "1080" is part of a name; nobody has a hundred devices.
    if (choice.size() <= 2 && choice.find_first_not_of("0123456789") == std::string::npos) {
        return std::stoul(choice) == index;
    }
    if (choice == "gpu" || choice == "cpu") {
        return kind_name(device.kind) == choice;
    }
    return (choice == "pocl" && is_pocl(device)) ||
           lower_case(device.name).find(choice) != std::string::npos ||
           lower_case(device.platform).find(choice) != std::string::npos;
}

} // namespace

void rank_devices(std::vector<Device>& devices) {
    std::ranges::stable_sort(devices, {}, [](const Device& device) {
        const DeviceInfo& info = device.info();
        // Emulators of accelerators run on the CPU, and slowly.
        const bool emulated = lower_case(info.name).find("emulation") != std::string::npos;
        const double throughput = static_cast<double>(info.compute_units) * info.clock_mhz;
        return std::tuple{emulated, info.kind, info.shares_host_memory, !info.has_doubles, -throughput};
    });
}

std::vector<Device> choose_devices(const std::vector<Device>& ranked, std::string_view choice) {
    const std::string wanted = lower_case(choice);
    if (wanted == "all") {
        return ranked;
    }
    std::string listing;
    for (std::size_t index = 0; index < ranked.size(); ++index) {
        const DeviceInfo& info = ranked[index].info();
        if (wanted.empty() || is_chosen(info, index, wanted)) {
            return {ranked[index]};
        }
        listing +=
            fmt::format("\n    {}: {} ({}, {})", index, info.name, kind_name(info.kind), info.platform);
    }
    throw Error{fmt::format("no OpenCL device matches '{}'; the devices are:{}", choice, listing),
                "give --device or CLEAT_DEVICE an index, a part of a name, gpu, cpu or all"};
}

} // namespace detail

std::vector<Device> Device::all() {
    std::vector<Device> devices;
    std::string reasons;
    std::string failures;
    for (const detail::Platform& platform : detail::survey_platforms()) {
        devices.insert(devices.end(), platform.devices.begin(), platform.devices.end());
        const std::string reason =
            fmt::format("\n    {}: {}{}", platform.name, platform.problems.empty() ? "no device" : "",
                        fmt::join(platform.problems, "; "));
        reasons += reason;
        failures += platform.has_failed ? reason : "";
    }
    if (devices.empty()) {
        throw Error{"there is no OpenCL device to compute on:" +
                        (reasons.empty() ? " no driver loads" : reasons),
                    "'cleat doctor' finds out why; for a CPU device, install PoCL (Debian: pocl-opencl-icd)",
                    CL_DEVICE_NOT_FOUND};
    }
    if (static std::atomic_flag has_warned; !failures.empty() && !has_warned.test_and_set()) {
        detail::warn("a device may be missing, because its driver failed:" + failures);
    }
    detail::rank_devices(devices);
    return devices;
}

Device Device::best() {
    return select({}).front();
}

std::vector<Device> Device::select(std::string_view choice) {
    return detail::choose_devices(all(), choice.empty() ? base::environment("CLEAT_DEVICE").value_or("")
                                                        : std::string{choice});
}

} // namespace cleat
