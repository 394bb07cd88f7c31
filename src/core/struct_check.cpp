#include "core/struct_check.hpp"

#include "base/source_lines.hpp"
#include "base/units.hpp"
#include "core/program_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace cleat::detail {
namespace {

/// Where a member lies in the outermost struct, and what it holds.
struct Placement {
    std::size_t offset = 0;
    DataType element;
    std::vector<std::size_t> extents;

    bool operator==(const Placement& other) const = default;
};

struct HostMember {
    std::string path; ///< as in "corners[0].x"
    Placement place;
};

/// Each inner struct comes after its members, which name a difference more closely.
void list_members(const StructLayout& layout, const std::string& prefix, std::size_t start,
                  std::vector<HostMember>& members) {
    for (const StructMember& member : layout.members) {
        HostMember listed{prefix + std::string{member.name},
                          {start + member.offset, {member.type.scalar, member.type.width, member.type.size}}};
        std::string first_element = listed.path;
        for (const std::size_t extent : member.extents) {
            if (extent != 0) {
                listed.place.extents.push_back(extent);
                first_element += "[0]";
            }
        }
        if (member.type.layout != nullptr) {
            list_members(*member.type.layout, first_element + ".", listed.place.offset, members);
        }
        members.push_back(std::move(listed));
    }
}

/// The file that the compiler's log names for a fault in the lines about one member.
std::string member_marker(std::size_t index) {
    return fmt::format("cleat-member-{}.cl", index);
}

/// Whether the kernel's `type` is one of those that hold the host's numbers under another name.
std::string synonym_test(const std::string& type, const DataType& host) {
    if (host.scalar && host.width > 1 && host.scalar != ElementType::float16 &&
        host.scalar != ElementType::float64) {
        return fmt::format("CLEAT_PROBE_SAME({}, {}[])", type, traits_of(*host.scalar).opencl_name);
    }
    if (host == DataType::of(ElementType::int32)) {
        return fmt::format("CLEAT_PROBE_IS_ENUM({})", type);
    }
    return host == DataType::of(ElementType::uint8) ? fmt::format("CLEAT_PROBE_SAME({}, bool)", type) : "0";
}

/// Asks for the struct's size and, of each member, what device_placement() reads.
Probe member_probe(const std::string& name, std::span<const HostMember> members, const DeviceInfo& device) {
    Probe probe{.questions = {fmt::format("sizeof({})", name)}};
    for (std::size_t index = 0; index < members.size(); ++index) {
        const HostMember& member = members[index];
        probe.declarations += base::line_directive(member_marker(index));
        probe.declarations += fmt::format("enum {{ cleat_offset_{} = __builtin_offsetof({}, {}) }};\n", index,
                                          name, member.path);
        probe.questions.push_back(fmt::format("cleat_offset_{}", index));
        std::string path = member.path;
        std::string type;
        for (std::size_t level = 0; level <= member.place.extents.size(); ++level, path += "[0]") {
            type = fmt::format("cleat_member_{}_{}", index, level);
            probe.declarations += fmt::format("typedef __typeof__((({}*)0)->{}) {};\n", name, path, type);
            probe.questions.push_back(fmt::format("sizeof({})", type));
        }
        probe.questions.push_back(synonym_test(type, member.place.element));
        probe.questions.push_back(number_question(type, device));
    }
    return probe;
}

/// Reads one member's answers. A type that holds the same numbers as the host's is given as the host's.
Placement device_placement(const Placement& host, std::vector<std::uint32_t>::const_iterator& answer) {
    Placement device{.offset = *answer++};
    std::size_t size = *answer++;
    while (device.extents.size() < host.extents.size()) {
        const std::size_t element_size = *answer++;
        device.extents.push_back(size / std::max<std::size_t>(element_size, 1));
        size = element_size;
    }
    const bool is_synonym = *answer++ != 0;
    const std::uint32_t number = *answer++;
    device.element = type_from_answer(number, size);
    // The probe cannot name a half, so one reads as no number. Where there are none, a ushort holds it.
    const bool may_be_half = !device.element.scalar || device.element.scalar == ElementType::uint16;
    const bool is_half = host.element.scalar == ElementType::float16 ||
                         (host.element.scalar == ElementType::uint16 && !device.element.scalar);
    // cl_float3 is cl_float4.
    const bool has_same_scalar = host.element.scalar == device.element.scalar;
    if (size == host.element.size &&
        (is_synonym || has_same_scalar || (is_half && may_be_half) || number == unknown_number)) {
        device.element = host.element;
    }
    return device;
}

/// "float[3] at byte 16".
std::string describe_placement(const Placement& place) {
    std::string text = place.element.scalar ? describe(place.element)
                                            : fmt::format("{}-byte struct or array", place.element.size);
    for (const std::size_t extent : place.extents) {
        text += fmt::format("[{}]", extent);
    }
    return fmt::format("{} at byte {}", text, place.offset);
}

/// "16 bytes; x: float at byte 0, y: double at byte 8".
std::string describe_layout(std::vector<HostMember> members, std::size_t size) {
    std::ranges::stable_sort(members, {}, [](const HostMember& member) { return member.place.offset; });
    std::vector<std::string> parts;
    parts.reserve(members.size());
    for (const HostMember& member : members) {
        parts.push_back(fmt::format("{}: {}", member.path, describe_placement(member.place)));
    }
    return fmt::format("{}; {}", base::counted(size, "byte"), fmt::join(parts, ", "));
}

/// Tells of the first member that the compiler did not find. Empty if its log is about something else.
std::string missing_member(std::span<const HostMember> members, const std::string& log) {
    std::istringstream lines{log};
    for (std::string line; std::getline(lines, line);) {
        for (std::size_t index = 0; index < members.size() && line.find("error") != std::string::npos;
             ++index) {
            if (line.find(member_marker(index)) != std::string::npos) {
                return fmt::format("the kernel's struct has no {} '{}'",
                                   members[index].place.extents.empty() ? "member" : "such array as",
                                   members[index].path);
            }
        }
    }
    return {};
}

std::vector<std::uint32_t> cached_answers(const ProbeTarget& program, const Probe& probe) {
    const CacheEntry entry{program.account->device().info(), program.source + probe_source(probe),
                           program.flags};
    if (std::optional<CachedProgram> cached = entry.load();
        cached && cached->answers.size() == probe.questions.size()) {
        return std::move(cached->answers);
    }
    std::vector<std::uint32_t> answers = ask_device(program, probe);
    entry.store({.answers = answers});
    return answers;
}

std::string compare_layouts(const std::vector<HostMember>& host, std::size_t host_size,
                            const std::vector<std::uint32_t>& answers) {
    auto answer = answers.begin();
    const std::size_t device_size = *answer++;
    std::string difference;
    std::vector<HostMember> device;
    for (const HostMember& member : host) {
        device.push_back({member.path, device_placement(member.place, answer)});
        if (difference.empty() && device.back().place != member.place) {
            difference =
                fmt::format("member '{}' is {} on the host, and {} on the device", member.path,
                            describe_placement(member.place), describe_placement(device.back().place));
        }
    }
    if (difference.empty() && host_size == device_size) {
        return {};
    }
    return fmt::format("{}\n  host:   {}\n  device: {}",
                       difference.empty() ? "their sizes differ, through more members or other padding"
                                          : difference,
                       describe_layout(host, host_size), describe_layout(device, device_size));
}

std::string find_difference(const ProbeTarget& program, const ValueType& host, const Parameter& parameter) {
    std::vector<HostMember> members;
    list_members(*host.layout, "", 0, members);
    try {
        const std::vector<std::uint32_t> answers = cached_answers(
            program, member_probe(parameter.type_name, members, program.account->device().info()));
        if (answers.front() == parameter.type->size) {
            return compare_layouts(members, host.size, answers);
        }
    } catch (const Error& error) {
        if (error.status() != CL_BUILD_PROGRAM_FAILURE) {
            throw;
        }
        if (const std::string missing = missing_member(members, error.what()); !missing.empty()) {
            return fmt::format("{}\n  host:   {}\n  device: {}", missing, describe_layout(members, host.size),
                               base::counted(parameter.type->size, "byte"));
        }
    }
    warn(fmt::format(
        "the members of {} cannot be compared with the host's, since its program no longer builds "
        "as it did: has a header changed?",
        parameter.type_name));
    return {};
}

} // namespace

void StructChecks::require_same_layouts(const ProbeTarget& program, const Signature& signature,
                                        std::span<const Argument> arguments) {
    if (arguments.size() != signature.parameters.size()) {
        return; // the binding tells of that
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const ValueType& host = arguments[index].type;
        const Parameter& parameter = signature.parameters[index];
        if (host.layout == nullptr || !parameter.type || parameter.type->scalar) {
            continue;
        }
        const std::scoped_lock lock{mutex_};
        auto verdict = std::ranges::find_if(verdicts_, [&](const Verdict& known) {
            return known.host == host.layout && known.device_name == parameter.type_name;
        });
        if (verdict == verdicts_.end()) {
            verdict = verdicts_.insert(
                verdict, {host.layout, parameter.type_name, find_difference(program, host, parameter)});
        }
        if (!verdict->difference.empty()) {
            throw argument_error(
                signature, index,
                fmt::format("does not match the host's {}: {}", host.layout->name, verdict->difference),
                fmt::format("give both structs the same members under the same names, or put "
                            "cleat::definition_of<{}>() before the source in place of the kernel's",
                            host.layout->name));
        }
    }
}

} // namespace cleat::detail
