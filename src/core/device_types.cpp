#include "core/device_types.hpp"

#include "base/hash.hpp"
#include "base/source_lines.hpp"

#include <cleat/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace cleat::detail {
namespace {

std::size_t rounded_up(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

std::size_t size_of_member(const StructMember& member) {
    std::size_t size = member.type.size;
    for (const std::size_t extent : member.extents) {
        size *= std::max<std::size_t>(extent, 1);
    }
    return size;
}

/// The members in the order of their declaration.
std::vector<StructMember> in_memory_order(const StructLayout& layout) {
    std::vector<StructMember> members{layout.members.begin(), layout.members.end()};
    std::ranges::sort(members, {}, &StructMember::offset);
    return members;
}

void require_device_layout(const ValueType& type) {
    const std::string help = "remove any alignas or #pragma pack, or fill the gap with a member of its own";
    std::size_t end = 0;
    for (const StructMember& member : in_memory_order(*type.layout)) {
        const std::size_t offset = rounded_up(end, device_alignment(member.type));
        if (offset != member.offset) {
            throw Error{
                ErrorKind::usage,
                fmt::format("member '{}' of {} is at byte {} on the host, but OpenCL C puts it at byte {}",
                            member.name, type.layout->name, member.offset, offset),
                help};
        }
        end = offset + size_of_member(member);
    }
    if (const std::size_t size = rounded_up(end, device_alignment(type)); size != type.size) {
        throw Error{ErrorKind::usage,
                    fmt::format("{} has {} bytes on the host, but {} in OpenCL C", type.layout->name,
                                type.size, size),
                    help};
    }
}

void require_free_name(std::string_view member, std::string_view owner) {
    constexpr std::array<std::string_view, 12> keywords{"constant",   "generic",  "global",   "half",
                                                        "kernel",     "local",    "pipe",     "read_only",
                                                        "read_write", "restrict", "vec_step", "write_only"};
    if (std::ranges::count(keywords, member) != 0) {
        throw Error{ErrorKind::usage,
                    fmt::format("member '{}' of {} has the name of a keyword of OpenCL C", member, owner),
                    "rename it"};
    }
}

/// The device's own compiler confirms each offset: an array of -1 elements does not build.
std::string struct_source(const ValueType& type) {
    const std::string_view name = type.layout->name;
    if (name.find_first_of("<>") != std::string_view::npos) {
        throw Error{ErrorKind::usage, fmt::format("OpenCL C cannot call a struct '{}'", name),
                    "give it an alias with 'using', and name that in CLEAT_STRUCT"};
    }
    std::string inner;
    std::string members;
    std::string checks = fmt::format(
        "typedef char cleat_size_of_{0}_as_on_host[sizeof({0}) == {1} ? 1 : -1];\n", name, type.size);
    for (const StructMember& member : in_memory_order(*type.layout)) {
        inner += member.type.layout != nullptr ? struct_source(member.type) : "";
        require_free_name(member.name, name);
        members += fmt::format("    {} {}", device_name(member.type), member.name);
        for (const std::size_t extent : member.extents) {
            members += extent != 0 ? fmt::format("[{}]", extent) : "";
        }
        members += ";\n";
        checks += fmt::format("typedef char cleat_place_of_{1}_in_{0}_as_on_host[__builtin_offsetof({0}, "
                              "{1}) == {2} ? 1 : -1];\n",
                              name, member.name, member.offset);
    }
    require_device_layout(type);
    // rusticl 22 leaves the padding at the end out of an argument's size.
    const StructMember last = in_memory_order(*type.layout).back();
    if (const std::size_t padding = type.size - last.offset - size_of_member(last); padding != 0) {
        members += fmt::format("    uchar cleat_padding[{}];\n", padding);
    }
    // The same struct may be declared twice, and another of its name may not.
    return fmt::format(
        "{0}#ifndef CLEAT_STRUCT_{1}\n#define CLEAT_STRUCT_{1}\n#line 1 \"CLEAT_STRUCT({2})\"\n"
        "typedef struct {2} {{\n{3}}} {2};\n{4}#endif\n",
        inner, base::fingerprint({name, members}), name, members, checks);
}

} // namespace

std::string device_name(const ValueType& type) {
    if (type.layout != nullptr) {
        return std::string{type.layout->name};
    }
    const std::string_view scalar =
        traits_of(type.scalar == ElementType::float16 ? ElementType::uint16 : *type.scalar).opencl_name;
    return type.width == 1 ? std::string{scalar} : fmt::format("{}{}", scalar, type.width);
}

std::size_t device_alignment(const ValueType& type) {
    if (type.layout == nullptr) {
        return type.size;
    }
    std::size_t alignment = 1;
    for (const StructMember& member : type.layout->members) {
        alignment = std::max(alignment, device_alignment(member.type));
    }
    return alignment;
}

bool holds(const ValueType& type, ElementType scalar) {
    return type.layout == nullptr
               ? type.scalar == scalar
               : std::ranges::any_of(type.layout->members,
                                     [&](const StructMember& member) { return holds(member.type, scalar); });
}

std::string definition_of(const ValueType& type) {
    return struct_source(type) + base::line_directive("source");
}

} // namespace cleat::detail
