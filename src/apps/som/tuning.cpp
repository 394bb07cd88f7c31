#include "apps/som/tuning.hpp"

#include "apps/som/neighbourhood.hpp"
#include "apps/som/problem.hpp"
#include "som.cl.hpp"

#include <cleat/group_size.hpp>
#include <cleat/queue.hpp>
#include <fmt/format.h>

#include <bit>
#include <optional>

namespace cleat::som {
namespace {

bool host_has_avx512() {
#if defined(__x86_64__) && defined(__GNUC__)
    return __builtin_cpu_supports("avx512f");
#else
    return false;
#endif
}

/// A tile takes three quarters of AVX2's registers, or half of AVX-512's.
Tuning cpu_tuning(const DeviceInfo& device) {
    const bool wide = host_has_avx512();
    return {.width = wide ? 16U : 8U,
            .tile_rows = wide ? 32U : 16U,
            .tile_units = wide ? 8U : 6U,
            .panels = 4,
            .serial = true,
            .batch_products = std::uint64_t{device.compute_units} << 32};
}

/// For a CPU that cuts long loops short, as Mesa's llvmpipe does.
Tuning short_loop_tuning(const DeviceInfo& device) {
    return {.width = 4,
            .tile_rows = 4,
            .tile_units = 4,
            .row_tiles = 16,
            .group_size = 32,
            .batch_products = 1U << 30,
            .loop_turns = device.max_loop_turns};
}

Tuning portable_gpu_tuning(const DeviceInfo& device, std::uint32_t group) {
    const std::uint32_t unit_tiles = std::min(8U, group);
    return {.width = 4,
            .tile_rows = 8,
            .tile_units = 8,
            .row_tiles = group / unit_tiles,
            .unit_tiles = unit_tiles,
            .group_size = group,
            .batch_products = std::uint64_t{device.compute_units} << 31};
}

/// Measured on an H200. Long rows do not stay in the cache, so there several warps share them.
Tuning tensor_tuning(const DeviceInfo& device, std::uint32_t quads) {
    const bool long_rows = quads > 32;
    return {.tensor_search = true,
            .ptx = true,
            .tile_rows = long_rows ? 64U : 32U,
            .tile_units = 64,
            .row_tiles = long_rows ? 2U : 4U,
            .unit_tiles = long_rows ? 4U : 1U,
            .group_size = 128,
            .batch_products = std::uint64_t{device.compute_units} << 33,
            .screen = long_rows ? ScreenShape{64, 2, 2} : ScreenShape{}};
}

TunedProgram build_for_any_gpu(const Queue& queue) {
    const DeviceInfo& device = queue.device().info();
    std::optional<TunedProgram> tuned;
    fit_group_size(
        std::bit_floor(std::min<std::size_t>(128, device.max_group_size)), [&](std::size_t group_size) {
            tuned = build_program(queue, portable_gpu_tuning(device, static_cast<std::uint32_t>(group_size)));
            std::vector<Kernel> kernels;
            for (const std::string& name : tuned->program.kernel_names()) {
                kernels.push_back(tuned->program.kernel(name));
            }
            return kernels;
        });
    return std::move(tuned).value();
}

} // namespace

TunedProgram build_program(const Queue& queue, const Tuning& tuning) {
    const std::string width = tuning.width == 1 ? "" : std::to_string(tuning.width);
    const std::string flags = fmt::format(
        "-D TENSOR_SEARCH={:d} -D PTX={:d} -D WIDTH={} -D SCORES=float{} -D UNITS=uint{} -D TILE_ROWS={} "
        "-D TILE_UNITS={} -D ROW_TILES={} -D UNIT_TILES={} -D PANELS={} -D SERIAL={:d} -D STRIP={} -D "
        "TERM_RANGE={:.1f}f -D SCREEN_TILE={} -D SCREEN_ROW_TILES={} -D SCREEN_UNIT_TILES={} -D TALLY_RUN={}",
        tuning.tensor_search, tuning.ptx, tuning.width, width, width, tuning.tile_rows, tuning.tile_units,
        tuning.row_tiles, tuning.unit_tiles, tuning.panels, tuning.serial, smoothing_strip, term_range,
        tuning.screen.tile, tuning.screen.row_tiles, tuning.screen.unit_tiles, tally_run);
    return {tuning, Program{queue, kernels::som, flags}};
}

TunedProgram build_program(const Queue& queue, std::uint32_t quads) {
    const DeviceInfo& device = queue.device().info();
    if (device.kind == DeviceKind::cpu) {
        return build_program(queue, device.max_loop_turns == UINT64_MAX ? cpu_tuning(device)
                                                                        : short_loop_tuning(device));
    }
    constexpr unsigned first_with_tensor_floats = 80; // Ampere
    return device.ptx_target >= first_with_tensor_floats ? build_program(queue, tensor_tuning(device, quads))
                                                         : build_for_any_gpu(queue);
}

} // namespace cleat::som
