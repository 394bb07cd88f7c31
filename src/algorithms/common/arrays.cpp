#include "algorithms/common/arrays.hpp"

#include "base/units.hpp"
#include "core/device_types.hpp"
#include "core/integers.hpp"
#include "core/platforms.hpp"

#include <cleat/queue.hpp>

#include <fmt/format.h>

namespace cleat::detail {

void require_apart(std::string_view algorithm, const NamedArray& output, const NamedArray& other,
                   InPlace in_place) {
    const Region& written = output.array.region;
    const Region& second = other.array.region;
    const std::uint64_t start = std::max(written.offset(), second.offset());
    const std::uint64_t end = std::min(written.offset() + written.size(), second.offset() + second.size());
    const bool same = written.offset() == second.offset() && written.size() == second.size();
    if (written.native() != second.native() || start >= end || (same && in_place == InPlace::allowed)) {
        return;
    }
    throw Error{fmt::format("{}: '{}' and '{}' overlap: both hold bytes {} to {} of one buffer", algorithm,
                            output.name, other.name, base::with_commas(start), base::with_commas(end - 1)),
                in_place == InPlace::allowed ? "use exactly the same elements for both, or separate ones"
                                             : "use separate elements for each"};
}

void require_access(const Queue& queue, std::string_view algorithm, const Region& region, Use use) {
    if (region.memory() && !region.memory()->obstacle(queue.context().native(), use).empty()) {
        require_usable(queue, region, use,
                       fmt::format("let {} {}", algorithm, use == Use::read ? "read" : "write to"));
    }
}

ValueType bits_of_size(std::size_t size) {
    constexpr std::array by_size{ElementType::uint8, ElementType::uint16, ElementType::uint32,
                                 ElementType::uint64};
    return scalar_type(by_size.at(static_cast<std::size_t>(std::countr_zero(size))));
}

void require_writable(const Queue& queue, std::string_view algorithm,
                      std::initializer_list<NamedArray> outputs) {
    for (const NamedArray& output : outputs) {
        require_access(queue, algorithm, output.array.region, Use::write);
        for (const NamedArray& earlier : std::span{outputs.begin(), &output}) {
            require_apart(algorithm, earlier, output, InPlace::refused);
        }
    }
}

void require_type(const Queue& queue, std::string_view algorithm, const ValueType& type) {
    const DeviceInfo& device = queue.device().info();
    if (!device.has_doubles && holds(type, ElementType::float64)) {
        throw Error{ErrorKind::device,
                    fmt::format("{}: '{}' cannot compute with doubles", algorithm, device.name),
                    "use float, or another device"};
    }
    if (type.layout == nullptr || !is_rusticl_before(25, device)) {
        return;
    }
    for (const StructMember& member : type.layout->members) {
        if (member.offset == 0 && member.type.size == 1 && member.extents[0] == 0 && type.size > 1) {
            throw Error{ErrorKind::device,
                        fmt::format("{}: '{}' miscompiles copies of {}, since it starts with the byte '{}'",
                                    algorithm, device.name, type.layout->name, member.name),
                        "put a wider member first, or use another driver"};
        }
        require_type(queue, algorithm, member.type);
    }
}

void require_range(std::string_view algorithm, const NamedArray& output, std::uint64_t highest,
                   std::string_view meaning) {
    const ElementType type = *output.array.type.scalar;
    if (highest > highest_of(type)) {
        throw Error{fmt::format("{}: the elements of '{}' are {}, which cannot hold {}, {}", algorithm,
                                output.name, traits_of(type).name, base::with_commas(highest), meaning),
                    "use a wider type"};
    }
}

ScratchArray::ScratchArray(const Queue& queue, std::string_view algorithm, const ValueType& type,
                           std::uint64_t count, std::string_view contents) try
    : Scratch{queue, count * type.size, contents}, type_{type} {
} catch (const Error& error) {
    if (error.kind() != ErrorKind::memory) {
        throw;
    }
    const std::string_view message = error.what();
    throw Error{
        ErrorKind::memory,
        fmt::format("{} needs temporary memory, and {}", algorithm, message.substr(0, message.find('\n'))),
        "free other buffers, or work on a part of the data at a time", error.status()};
}

} // namespace cleat::detail
