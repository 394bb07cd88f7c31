#include "algorithms/common/arrays.hpp"

#include "base/units.hpp"
#include "core/access.hpp"
#include "core/memory.hpp"

#include <fmt/format.h>

namespace cleat::detail {
namespace {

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

} // namespace

ElementType bits_of(ElementType type) {
    constexpr std::array by_size{ElementType::uint8, ElementType::uint16, ElementType::uint32,
                                 ElementType::uint64};
    return by_size.at(static_cast<std::size_t>(std::countr_zero(traits_of(type).size)));
}

void require_arrays(const Queue& queue, std::string_view algorithm, std::initializer_list<NamedArray> inputs,
                    std::initializer_list<NamedArray> outputs, InPlace in_place) {
    for (const NamedArray& input : inputs) {
        require_access(queue, algorithm, input.array.region, Use::read);
    }
    for (const NamedArray& output : outputs) {
        require_access(queue, algorithm, output.array.region, Use::write);
        for (const NamedArray& input : inputs) {
            require_apart(algorithm, output, input, in_place);
        }
        for (const NamedArray& earlier : std::span{outputs.begin(), &output}) {
            require_apart(algorithm, earlier, output, InPlace::refused);
        }
    }
}

void require_equal_sizes(std::string_view algorithm, const NamedArray& one, const NamedArray& other) {
    if (one.array.size() != other.array.size()) {
        throw Error{fmt::format("{}: '{}' has {}, but '{}' has {}", algorithm, one.name,
                                base::counted(one.array.size(), "element"), other.name,
                                base::with_commas(other.array.size())),
                    "both need the same size: slice() the larger one"};
    }
}

void require_room(std::string_view algorithm, const NamedArray& output, std::uint64_t count) {
    if (count > output.array.size()) {
        throw Error{fmt::format("{}: the result has {}, but '{}' has room for {}", algorithm,
                                base::counted(count, "element"), output.name,
                                base::with_commas(output.array.size())),
                    "an output as long as the input always has room"};
    }
}

ScratchArray::ScratchArray(const Queue& queue, std::string_view algorithm, ElementType type,
                           std::uint64_t count, std::string_view contents) try
    : Scratch{queue, count * traits_of(type).size, contents}, type_{type} {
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

TypedValue ScratchArray::read(std::uint64_t index) const {
    const std::size_t size = traits_of(type_).size;
    TypedValue value{.type = type_};
    Access::read(queue(), region().slice(index, 1, size),
                 std::as_writable_bytes(std::span{&value.bits, 1}).first(size));
    return value;
}

} // namespace cleat::detail
