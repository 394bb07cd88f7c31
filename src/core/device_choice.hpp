#pragma once

#include <cleat/device.hpp>

namespace cleat::detail {

/// Sorts the best device to the front.
void rank_devices(std::vector<Device>& devices);

/// Device::select() among ranked devices. If none matches, the error also shows the lines in `left_out`.
std::vector<Device> choose_devices(const std::vector<Device>& ranked, std::string_view choice,
                                   std::string_view left_out = {});

} // namespace cleat::detail
