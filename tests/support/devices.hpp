// Devices for tests. CLEAT_DEVICE chooses the real one behind them.
#pragma once

#include "core/access.hpp"
#include "core/platforms.hpp"

#include <cleat/cleat.hpp>

#include <gmock/gmock.h>

namespace cleat::test {

/// The test device with its description changed, so that the library takes another device's paths on it.
template <typename Change>
Device device_with(Change change) {
    const Device device = Device::best();
    DeviceInfo info = device.info();
    change(info);
    return detail::Access::described_as(device, info);
}

/// Takes the paths of a GPU with its own memory.
inline Device as_gpu() {
    return device_with([](DeviceInfo& info) {
        info.kind = DeviceKind::gpu;
        info.shares_host_memory = false;
    });
}

inline Device named(const std::string& name) {
    return device_with([&](DeviceInfo& info) { info.name = name; });
}

/// rusticl 22 makes up its events' times.
inline bool times_commands(const Device& device) {
    return !detail::is_rusticl_before(23, device.info());
}

/// Matches a function that throws an Error whose message has all the given parts.
template <typename... Parts>
auto fails_with(const Parts&... parts) {
    return testing::ThrowsMessage<Error>(testing::AllOf(testing::HasSubstr(parts)...));
}

/// The same for an Error of one kind.
template <typename... Parts>
auto fails_as(ErrorKind kind, const Parts&... parts) {
    return testing::Throws<Error>(
        testing::AllOf(testing::Property(&Error::kind, kind),
                       testing::Property(&Error::what, testing::HasSubstr(parts))...));
}

} // namespace cleat::test
