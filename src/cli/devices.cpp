// cleat devices.
#include "base/units.hpp"
#include "command.hpp"
#include "core/platforms.hpp"
#include "json_text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace cleat::cli {
namespace {

void print_device(std::size_t index, const DeviceInfo& device) {
    fmt::print("{}: {} ({})\n", index, device.name, detail::kind_name(device.kind));
    fmt::print("   driver    {} {}, {}\n", device.platform, device.driver_version,
               device.version.substr(0, device.version.find(' ', sizeof "OpenCL")));
    fmt::print("   compute   {} at {} MHz; groups of up to {} work-items; {}\n",
               base::counted(device.compute_units, "unit"), device.clock_mhz,
               base::with_commas(device.max_group_size), device.has_doubles ? "doubles" : "no doubles");
    fmt::print("   memory    {}{}; one buffer up to {}\n", base::format_bytes(device.memory),
               device.shares_host_memory ? ", shared with the host" : "",
               base::format_bytes(device.max_buffer));
    fmt::print("   local     {}; constant buffers up to {}\n", base::format_bytes(device.local_memory),
               base::format_bytes(device.max_constant_buffer));
    if (device.has_watchdog) {
        fmt::print("   watchdog  the driver stops kernels that run for seconds\n");
    }
}

Json device_json(std::size_t index, const DeviceInfo& device) {
    return {{"index", index},
            {"name", device.name},
            {"kind", detail::kind_name(device.kind)},
            {"vendor", device.vendor},
            {"platform", device.platform},
            {"version", device.version},
            {"driver_version", device.driver_version},
            {"compute_units", device.compute_units},
            {"clock_mhz", device.clock_mhz},
            {"memory", device.memory},
            {"max_buffer", device.max_buffer},
            {"max_constant_buffer", device.max_constant_buffer},
            {"local_memory", device.local_memory},
            {"max_group_size", device.max_group_size},
            {"has_doubles", device.has_doubles},
            {"shares_host_memory", device.shares_host_memory},
            {"has_watchdog", device.has_watchdog}};
}

} // namespace

Action declare_devices(CLI::App& command) {
    const CLI::Option* json = command.add_flag("--json")->description("Print the list as JSON");
    return [json] {
        const std::vector<Device> devices = Device::all();
        Json list = Json::array();
        for (std::size_t index = 0; index < devices.size(); ++index) {
            if (*json) {
                list.push_back(device_json(index, devices[index].info()));
            } else {
                print_device(index, devices[index].info());
            }
        }
        if (*json) {
            fmt::print("{}\n", json_text({{"devices", list}}));
        }
        return exit_done;
    };
}

} // namespace cleat::cli
