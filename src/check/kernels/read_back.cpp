// The host reads elements that no work-item wrote.
#include "base/units.hpp"
#include "check/kernels/launch_record.hpp"
#include "check/twin/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace cleat::check::kernels {
namespace {

struct Gaps {
    Range first;
    std::uint64_t count = 0;
    bool has_any_byte = false;
};

/// The first mark from `at` on that is not twin_written.
const std::uint8_t* skip_written(const std::uint8_t* at, const std::uint8_t* end) {
    static constexpr std::array<std::uint8_t, 256> written{};
    while (end - at >= std::ssize(written) && std::memcmp(at, written.data(), written.size()) == 0) {
        at += written.size();
    }
    return std::find_if(at, end, [](std::uint8_t mark) { return mark != twin_written; });
}

/// The unwritten ranges that hold at least one whole element.
Gaps find_gaps(const ReadBack& read, const std::uint8_t* marks) {
    const std::uint64_t grain = read.writer.grain;
    const std::uint64_t base = read.extent.offset;
    const auto phase = [&](std::uint64_t offset) {
        return (offset + grain - static_cast<std::uint64_t>(read.writer.start) % grain) % grain;
    };
    Gaps gaps;
    for (std::uint64_t index = 0; index < read.extent.row_count(); ++index) {
        const Range row = read.extent.row(index);
        const std::uint8_t* end = marks + (row.end - base);
        for (const std::uint8_t* at = skip_written(marks + (row.begin - base), end); at != end;
             at = skip_written(at, end)) {
            const std::uint64_t begin = base + static_cast<std::uint64_t>(at - marks);
            at = std::find(at, end, twin_written);
            const std::uint64_t stop = base + static_cast<std::uint64_t>(at - marks);
            const std::uint64_t first = begin + (grain - phase(begin)) % grain;
            gaps.has_any_byte = true;
            if (first + grain <= stop && gaps.count++ == 0) {
                gaps.first = {first, stop - phase(stop)};
            }
        }
    }
    return gaps;
}

/// `first` is the first element that is missing.
std::string help_for_gap(const LaunchRecord& launch, std::int64_t first) {
    const auto items = static_cast<std::int64_t>(launch.range.work_items());
    if (first == items) {
        return fmt::format("launch enough work-items of '{}' to cover them, fill the buffer first, or read "
                           "back less",
                           launch.kernel);
    }
    if (first > 0 && first % items == 0) {
        return fmt::format("the work-items of '{}' covered {} elements each: see whether a division rounds "
                           "their share, or their number, down",
                           launch.kernel, first / items);
    }
    return fmt::format("see which indexes and conditions of '{}' leave them out, fill the buffer first, or "
                       "read back less",
                       launch.kernel);
}

Finding describe_gaps(const ReadBack& read, const Gaps& gaps, bool is_copied) {
    const LaunchRecord& launch = *read.writer.launch;
    const twin::Object& object = launch.twin->objects[read.writer.object];
    const auto index = [&](std::uint64_t offset) {
        return (static_cast<std::int64_t>(offset) - read.writer.start) /
               static_cast<std::int64_t>(object.element_size);
    };
    const std::int64_t first = index(gaps.first.begin);
    const std::int64_t last = index(gaps.first.end - 1);
    const std::string elements = first == last
                                     ? fmt::format("element {} of '{}' was", first, object.name)
                                     : fmt::format("elements {}..{} of '{}' were", first, last, object.name);
    Finding finding{
        .rule = RuleId::uninitialized_read,
        .severity = Severity::warning,
        .message = fmt::format("{} {}; the launch had {} work-item{}", elements,
                               is_copied ? "copied from memory that was never written" : "never written",
                               launch.range.work_items(), launch.range.work_items() == 1 ? "" : "s"),
        .sites = {host_site("call", read.enqueued_at, fmt::format("{} reads them back", read.function)),
                  host_site("buffer", read.created_at, base::format_bytes(read.buffer_size) + ", created"),
                  launch.site()},
        .help = is_copied ? fmt::format("kernel '{}' stored them unchanged: write what it copies from first",
                                        launch.kernel)
                          : help_for_gap(launch, first),
        .kernel = launch.kernel};
    if (gaps.count > 1) {
        finding.details.push_back({"also", base::counted(gaps.count - 1, "more range")});
    }
    return finding;
}

} // namespace

bool report_read_back(Reporter& reporter, const ReadBack& read, const std::uint8_t* marks) {
    const Gaps gaps = find_gaps(read, marks);
    if (gaps.count != 0 && !*read.excuse) {
        const bool is_copied = marks[gaps.first.begin - read.extent.offset] == twin_copied_unwritten;
        reporter.report(finding_key(RuleId::uninitialized_read, read.enqueued_at, read.created_at),
                        [&] { return describe_gaps(read, gaps, is_copied); });
    }
    return !gaps.has_any_byte;
}

} // namespace cleat::check::kernels
