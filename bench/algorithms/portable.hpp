#pragma once

#include "algorithms/common/tuning.hpp"

namespace cleat::bench {

/// What a GPU like `device` would get from another vendor.
inline detail::Tuning portable_tuning(DeviceInfo device) {
    device.ptx_target = 0;
    return detail::tuning_for(device);
}

} // namespace cleat::bench
