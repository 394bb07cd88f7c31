#pragma once

#include <cleat/native.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cleat {

enum class DeviceKind { gpu, accelerator, cpu };

/// What a device is, and its limits. Sizes are in bytes.
struct DeviceInfo {
    std::string name;
    std::string vendor;
    std::string platform;
    std::string version; ///< such as "OpenCL 3.0 CUDA"
    std::string driver_version;
    DeviceKind kind = DeviceKind::cpu;
    std::uint32_t compute_units = 0;
    std::uint32_t clock_mhz = 0;
    std::uint64_t memory = 0;
    std::uint64_t max_buffer = 0;
    std::uint64_t max_constant_buffer = 0;
    std::uint64_t local_memory = 0;
    std::uint64_t view_alignment = 0; ///< a view given to a kernel starts at a multiple of this
    std::size_t max_group_size = 0;
    std::array<std::size_t, 3> max_group_shape{};
    bool has_doubles = false;
    bool has_float_subnormals = false;
    bool has_fma = false; ///< without it, fma() is a slow routine
    bool shares_host_memory = false;
    bool has_watchdog = false; ///< the driver says that it stops long kernels to keep a display alive
    /// The version of NVIDIA's instructions that a kernel may contain, as 86 for sm_86. 0 on other devices.
    std::uint32_t ptx_target = 0;
    /// After this many turns in all, the driver silently leaves a work-item's loops.
    std::uint64_t max_loop_turns = UINT64_MAX;
    bool has_images = false;
    bool has_3d_image_writes = false;            ///< in kernels; transfers can always write
    std::array<std::uint64_t, 2> max_image_2d{}; ///< in pixels
    std::array<std::uint64_t, 3> max_image_3d{};
};

/// One OpenCL device. Copies are cheap.
class Device {
public:
    /// The usable devices of every platform, the best first: GPUs with their own memory, other GPUs,
    /// accelerators, CPUs. Throws if there is none.
    static std::vector<Device> all();

    /// The device that the environment variable CLEAT_DEVICE chooses, or else the first of all().
    static Device best();

    /// The devices that `choice` names: an index into all(), "gpu", "cpu" or a part of a device's or a
    /// platform's name (each gives the best match), or "all". An empty choice stands for CLEAT_DEVICE.
    static std::vector<Device> select(std::string_view choice);

    explicit Device(cl_device_id native);

    const DeviceInfo& info() const { return *info_; }
    cl_device_id native() const { return native_; }
    bool operator==(const Device& other) const { return native_ == other.native_; }

private:
    friend detail::Access;

    cl_device_id native_;
    std::shared_ptr<const DeviceInfo> info_;
};

} // namespace cleat
