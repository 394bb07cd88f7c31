#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cleat::check {

/// In the order of report/rule_catalog.cpp, which does not compile unless it explains each.
enum class RuleId : std::uint8_t {
    api_error,
    argument_type,
    build_failure,
    leak,
    queue_backlog,
    use_after_release,
    uninitialized_read,
    transfer_race,
    host_overflow,
    long_kernel,
    tiny_launch,
    out_of_bounds,
    misaligned_access,
    access_mode,
    data_race,
    barrier_divergence
};

inline constexpr std::array rule_names{
    "api-error",         "argument-type",     "build-failure",      "leak",
    "queue-backlog",     "use-after-release", "uninitialized-read", "transfer-race",
    "host-overflow",     "long-kernel",       "tiny-launch",        "out-of-bounds",
    "misaligned-access", "access-mode",       "data-race",          "barrier-divergence"};

constexpr std::string_view name_of(RuleId rule) {
    return rule_names.at(static_cast<std::size_t>(rule));
}

} // namespace cleat::check
