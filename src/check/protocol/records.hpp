// What a checked process tells the cleat command. Both come from the same build.
#pragma once

#include "check/protocol/finding.hpp"

#include <optional>
#include <string_view>
#include <variant>

namespace cleat::check {

/// One of a process's counters, which the command reads from shared memory.
using CounterId = std::uint32_t;

inline constexpr CounterId process_id_counter = 0;
inline constexpr CounterId calls_counter = 1;
inline constexpr CounterId exiting_counter = 2; ///< 1 once exit() has been called
inline constexpr CounterId first_free_counter = 3;

/// A later record with the same counter replaces the earlier one.
struct FindingRecord {
    CounterId count = 0;
    Finding finding;
};

/// A place that creates objects of one kind, and the counters of those not yet released.
struct CreationRecord {
    std::string noun;
    std::string release_function;
    Site site;
    CounterId objects = 0;
    CounterId bytes = 0;
    CounterId rounds = 0; ///< how many of them were created with device work since the one before
};

struct FactRecord {
    enum class Kind : std::uint8_t { device_used, kernel_launched, kernel_unchecked, function_unmodelled };

    Kind kind = Kind::device_used;
    std::string subject;
    std::string reason;
};

/// A command's time on a device, in nanoseconds of the host's monotonic clock.
struct SpanRecord {
    std::string name;
    std::string size; ///< of a launch
    std::string device;
    std::uint32_t device_number = 0;
    std::uint32_t queue_number = 0;
    bool is_kernel = false;
    std::uint64_t bytes = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
};

using Record = std::variant<FindingRecord, CreationRecord, FactRecord, SpanRecord>;

/// One line, with its end.
std::string encode(const Record& record);
std::optional<Record> decode(std::string_view line);

} // namespace cleat::check
