// From the records that a twin leaves to findings.
#include "base/units.hpp"
#include "check/kernels/launch_record.hpp"
#include "check/kernels/work_items.hpp"
#include "check/twin/layout.h"

#include <algorithm>
#include <cstring>

namespace cleat::check::kernels {
namespace {

struct FaultRecord {
    std::uint32_t key = 0;
    std::uint32_t count = 0;
    std::uint64_t worker = 0;
    std::int64_t offset = 0;
    std::uint64_t other = 0;

    std::uint32_t fault() const { return key >> twin_fault_shift; }
    std::uint32_t object() const { return (key & ((1U << twin_fault_shift) - 1)) >> twin_object_shift; }
    std::uint32_t site() const { return key & ((1U << twin_object_shift) - 1); }
};
static_assert(sizeof(FaultRecord) == twin_record_words * sizeof(std::uint32_t));

std::uint64_t bit_field(std::uint64_t value, unsigned shift, unsigned width) {
    return value >> shift & ((std::uint64_t{1} << width) - 1);
}

Site kernel_site(std::string role, const twin::SourceLine& place, std::uint32_t column,
                 std::string note = {}) {
    return {std::move(role),
            std::move(note),
            {Frame{.file = place.file.empty() ? unnamed_source : place.file,
                   .line = place.line,
                   .column = column,
                   .text = place.text}}};
}

class FaultDescriber {
public:
    FaultDescriber(const LaunchRecord& launch, const WorkItems& items, const FaultRecord& record)
        : launch_{launch}, items_{items}, record_{record}, site_{launch.twin->sites.at(record.site())} {}

    Finding describe() {
        finding_.kernel = launch_.kernel;
        finding_.sites = {kernel_site("access", site_.place, site_.column)};
        if (record_.fault() == twin_divergence) {
            describe_divergence();
        } else if (record_.fault() == twin_bad_member_index) {
            describe_member_index();
        } else if (record_.object() >= launch_.bindings.size()) {
            describe_stray_pointer();
        } else {
            describe_access();
            finding_.sites.push_back(object_site());
        }
        finding_.sites.push_back(launch_.site());
        return finding_;
    }

private:
    const twin::Object& object() const { return launch_.twin->objects[record_.object()]; }
    const Binding& binding() const { return launch_.bindings[record_.object()]; }
    std::string verb() const { return site_.writes ? "wrote" : "read"; }
    std::string who() const { return items_.name(record_.worker); }
    std::int64_t offset() const { return record_.offset - static_cast<std::int64_t>(binding().lead); }

    std::int64_t index_at(std::int64_t byte) const {
        const auto size = static_cast<std::int64_t>(object().element_size);
        return (byte - (byte < 0 ? size - 1 : 0)) / size;
    }

    std::string element(std::int64_t byte) const {
        const bool is_scalar =
            object().parameter < 0 && object().size == object().element_size && index_at(byte) == 0;
        return is_scalar ? object().name : fmt::format("{}[{}]", object().name, index_at(byte));
    }

    void headline(std::string rule, std::string_view what, std::string help) {
        finding_.rule = std::move(rule);
        finding_.message = fmt::format("kernel '{}' {}", launch_.kernel, what);
        finding_.help = std::move(help);
    }

    Site object_site() const {
        const std::string size = base::format_bytes(binding().size);
        if (object().parameter < 0 || binding().created_at == nullptr) {
            return kernel_site("declared", object().declared, 0,
                               object().parameter < 0 ? size + "," : "null,");
        }
        if (object().space == twin::Space::local) {
            return host_site("local", binding().created_at, size + ", set");
        }
        const std::string part =
            binding().is_sub_buffer ? fmt::format(" from byte {} of its parent", binding().origin) : "";
        return host_site(object().kind == twin::Object::Kind::image ? "image" : "buffer",
                         binding().created_at, size + part + ", created");
    }

    void describe_access() {
        const bool is_inside =
            record_.offset >= 0 && static_cast<std::uint64_t>(record_.offset) + site_.size <= binding().size;
        if (record_.fault() == twin_bad_pixel) {
            describe_pixel();
        } else if (record_.fault() == twin_unwritten_read) {
            describe_unwritten();
        } else if (record_.fault() == twin_race) {
            describe_race();
        } else if (!is_inside) {
            describe_overrun();
        } else if (record_.offset % site_.alignment != 0) {
            describe_misalignment();
        } else {
            describe_mode();
        }
    }

    void describe_overrun() {
        const auto end = static_cast<std::int64_t>(binding().size - binding().lead);
        const std::uint64_t elements = binding().size / object().element_size;
        const std::uint64_t items = launch_.range.work_items();
        const std::int64_t bad_byte = record_.offset < 0 ? offset() : std::max(offset(), end);
        std::string help =
            fmt::format("check the index, and that '{}' is as large as the kernel assumes", object().name);
        if (binding().size % object().element_size != 0) {
            help = fmt::format("{} is no multiple of the {} of an element on the device: compare the type on "
                               "the host, where a 3-vector must take the room of 4",
                               base::format_bytes(binding().size), base::format_bytes(object().element_size));
        } else if (items > elements && object().space == twin::Space::global &&
                   index_at(bad_byte) == static_cast<std::int64_t>(record_.worker)) {
            help = fmt::format(
                "the launch has {} than '{}' has elements: return early when the id is past the end",
                base::counted(items - elements, "more work-item"), object().name);
        }
        headline("out-of-bounds",
                 fmt::format("{} {} '{}'", verb(),
                             record_.offset < 0 ? "before the start of" : "past the end of", object().name),
                 help);
        std::string text = fmt::format("{} by {}; ", element(bad_byte), who());
        text += elements == 0
                    ? "no index is valid"
                    : fmt::format("valid indexes are {}..{}",
                                  index_at(-static_cast<std::int64_t>(binding().lead)), index_at(end) - 1);
        if (site_.size != object().element_size) {
            text += fmt::format(" (bytes {}..{} of {})", record_.offset,
                                record_.offset + static_cast<std::int64_t>(site_.size) - 1, binding().size);
        }
        finding_.details = {{verb(), text + "; blocked"}};
    }

    void describe_misalignment() {
        headline("misaligned-access",
                 fmt::format("{} '{}' at an address that is no multiple of {}", verb(), object().name,
                             site_.alignment),
                 "a pointer must be aligned to the size of its type: use vloadN and vstoreN, which need only "
                 "the alignment of an element");
        finding_.details = {{verb(), fmt::format("{} at byte {} by {}; blocked",
                                                 base::format_bytes(site_.size), record_.offset, who())}};
    }

    void describe_mode() {
        const bool wrote = (binding().flags & CL_MEM_READ_ONLY) != 0;
        headline(
            "access-mode",
            fmt::format("{} '{}', which is {}", wrote ? "wrote" : "read", object().name,
                        wrote ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY"),
            "these flags say what kernels may do, not the host: create the buffer with CL_MEM_READ_WRITE");
        finding_.details = {{wrote ? "wrote" : "read", fmt::format("{} by {}", element(offset()), who())}};
    }

    void describe_stray_pointer() {
        headline("out-of-bounds",
                 fmt::format("{} through a pointer that is null or points into no object", verb()),
                 "set the pointer before it is used; an address from the host means nothing on the device");
        finding_.details = {{verb(), fmt::format("address {:#x} by {}; blocked",
                                                 static_cast<std::uint64_t>(record_.offset), who())}};
    }

    void describe_member_index() {
        headline("out-of-bounds", fmt::format("went outside the array '{}' in a struct", site_.name),
                 "check the index: it reaches the struct's other members");
        finding_.details = {{"used", fmt::format("{}[{}] by {}; valid indexes are 0..{}", site_.name,
                                                 record_.offset, who(), site_.size - 1)}};
    }

    void describe_pixel() {
        const Size3& pixels = binding().pixels;
        const unsigned dimensions = pixels[2] > 1 ? 3 : 2;
        std::vector<std::int64_t> at;
        for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
            const std::uint64_t biased = bit_field(static_cast<std::uint64_t>(record_.offset),
                                                   dimension * twin_coordinate_bits, twin_coordinate_bits);
            at.push_back(static_cast<std::int64_t>(biased) - (1 << (twin_coordinate_bits - 1)));
        }
        headline("out-of-bounds", fmt::format("{} outside the image '{}'", verb(), object().name),
                 site_.writes ? "return early when the coordinates are outside the image"
                              : "check the coordinates, or read with a sampler that clamps them");
        finding_.details = {
            {verb(), fmt::format("pixel ({}) by {}; the image is {}; blocked", fmt::join(at, ", "), who(),
                                 format_size(pixels, dimensions))}};
    }

    void describe_unwritten() {
        headline("uninitialized-read", fmt::format("read from '{}' what nothing has written", object().name),
                 object().space == twin::Space::local
                     ? "local memory starts with no value: write it, and pass a barrier, before the read"
                     : "a new buffer does not start as zeros: write or fill it before the launch");
        finding_.details = {
            {"read", fmt::format("{} by {}{}", element(offset()), who(),
                                 record_.other == twin_copied_unwritten ? "; it is a copy of unwritten memory"
                                                                        : "")}};
    }

    /// The worker that a race cell names, if its number is whole.
    std::optional<std::uint64_t> worker_in(std::uint64_t cell) const {
        if (object().space == twin::Space::local) {
            return items_.beside(record_.worker, bit_field(cell, 0, twin_lane_bits));
        }
        const bool fits = launch_.range.work_items() <= std::uint64_t{1} << twin_worker_bits;
        return fits ? std::optional{bit_field(cell, 0, twin_worker_bits)} : std::nullopt;
    }

    void describe_race() {
        const bool other_read = bit_field(record_.other, twin_generation_shift, 1) != 0;
        const std::uint64_t payload =
            bit_field(record_.other, twin_payload_shift, twin_generation_shift - twin_payload_shift);
        const std::uint64_t partner = payload & twin_unknown_partner;
        std::optional<std::uint64_t> other = worker_in(record_.other);
        bool is_across = other && items_.group_of(*other) != items_.group_of(record_.worker);
        if (other_read && !is_across && (payload & twin_across_groups) != 0) {
            other.reset();
            is_across = true;
        } else if (other_read && other == record_.worker) {
            other = partner != twin_unknown_partner
                        ? std::optional{items_.beside(record_.worker, partner - 1)}
                        : std::nullopt;
        }
        const bool is_local = object().space == twin::Space::local;
        headline("data-race",
                 fmt::format("{} '{}' while another work-item {} it", verb(), object().name,
                             other_read ? "read" : "wrote"),
                 is_across ? "work-groups cannot wait for each other: use an atomic, give each its own "
                             "elements, or use two launches"
                           : fmt::format("put barrier({}) between the two, or use an atomic",
                                         is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE"));
        finding_.details = {{verb(), fmt::format("{} by {}", element(offset()), who())}};
        const std::string note = fmt::format("{} by {}{}", other_read ? "read" : "written",
                                             other ? items_.name(*other) : "a work-item",
                                             is_across ? " of another work-group" : "");
        const std::uint64_t site =
            bit_field(record_.other, twin_site_shift, twin_payload_shift - twin_site_shift);
        if (site < std::min<std::uint64_t>(launch_.twin->sites.size(), twin_unknown_site)) {
            finding_.sites.push_back(
                kernel_site("also", launch_.twin->sites[site].place, launch_.twin->sites[site].column, note));
        } else {
            finding_.details.push_back({"also", note});
        }
    }

    void describe_divergence() {
        headline("barrier-divergence", fmt::format("reached {}() with only part of a work-group", site_.name),
                 "all work-items of a group must reach a barrier, or none: guard the work, not the barrier");
        finding_.sites.front().role = "barrier";
        finding_.details = {{"reached", fmt::format("by {}; its work-group was stopped", who())}};
        if (site_.barrier >= 0) {
            const twin::Site& inner = launch_.twin->sites.at(static_cast<std::size_t>(site_.barrier));
            finding_.sites.push_back(
                kernel_site("barrier", inner.place, inner.column, fmt::format("in {}()", site_.name)));
        }
        if (record_.other == UINT64_MAX) {
            return;
        }
        const std::string other =
            items_.name(items_.beside(record_.worker, bit_field(record_.other, 0, twin_lane_bits)));
        if (const std::uint64_t at = record_.other >> twin_lane_bits; at == twin_at_end) {
            finding_.details.push_back({"skipped", fmt::format("by {}, which returned", other)});
        } else {
            const twin::Site& elsewhere = launch_.twin->sites.at(at - 1);
            finding_.sites.push_back(kernel_site("skipped", elsewhere.place, elsewhere.column,
                                                 fmt::format("by {}, which waited", other)));
        }
    }

    const LaunchRecord& launch_;
    const WorkItems& items_;
    const FaultRecord& record_;
    const twin::Site& site_;
    Finding finding_;
};

/// A race is one finding, whichever of its two accesses came second.
std::uint64_t key_of(const Finding& finding) {
    const auto place_key = [](const Site& site) {
        const Frame& frame = site.frames.front();
        return finding_key(frame.file, frame.line, frame.column, frame.text);
    };
    const bool is_race = finding.rule == "data-race" && finding.sites[1].role == "also";
    return is_race ? finding_key(finding.rule, finding.kernel,
                                 place_key(finding.sites[0]) + place_key(finding.sites[1]))
                   : finding_key(finding.rule, finding.message, place_key(finding.sites[0]));
}

} // namespace

void report_faults(Reporter& reporter, Checks checks, LaunchRecord& launch,
                   std::span<const std::uint32_t> report) {
    std::vector<FaultRecord> records(twin_record_count);
    std::memcpy(static_cast<void*>(records.data()), &report[twin_records_at],
                records.size() * sizeof(FaultRecord));
    std::erase_if(records, [&](const FaultRecord& record) {
        return record.key == 0 || record.site() >= launch.twin->sites.size();
    });
    std::ranges::sort(records, {}, &FaultRecord::site);
    launch.was_cut_short = report[twin_stopped_at] != 0;

    const WorkItems items{launch.range,
                          {report[twin_shape_at], report[twin_shape_at + 1], report[twin_shape_at + 2]}};
    for (const FaultRecord& record : records) {
        // A read that comes before its write for want of a barrier is the race, and nothing more.
        const bool follows_from_race =
            record.fault() == twin_unwritten_read &&
            std::ranges::any_of(records, [&](const FaultRecord& other) {
                return other.fault() == twin_race && other.object() == record.object();
            });
        if (!follows_from_race && (record.fault() >= twin_unwritten_read || checks.has(Check::bounds))) {
            Finding finding = FaultDescriber{launch, items, record}.describe();
            reporter.report(
                key_of(finding), [&] { return finding; }, record.count);
        }
    }
}

} // namespace cleat::check::kernels
