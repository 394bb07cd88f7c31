#pragma once

#include <cleat/device.hpp>

namespace cleat::detail {

/// Sorts the best device to the front.
void rank_devices(std::vector<Device>& devices);

/// Device::select() among ranked devices.
std::vector<Device> choose_devices(const std::vector<Device>& ranked, std::string_view choice);

} // namespace cleat::detail
