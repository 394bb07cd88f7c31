#pragma once

#include "core/access.hpp"

namespace cleat::bench {

/// `device`, described so that it takes the paths of another vendor's GPU.
inline Device as_portable(const Device& device) {
    DeviceInfo info = device.info();
    info.ptx_target = 0;
    return detail::Access::described_as(device, info);
}

} // namespace cleat::bench
