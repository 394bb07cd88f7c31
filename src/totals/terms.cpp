#include "totals/terms.hpp"

#include "base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace cleat::totals {
namespace {

constexpr std::size_t batch_cells = 1 << 14;

void append_bytes(std::vector<std::byte>& to, std::span<const std::byte> bytes) {
    to.insert(to.end(), bytes.begin(), bytes.end());
}

} // namespace

std::string name_of(const io::Input& input) {
    const auto* array = std::get_if<io::BinaryArray>(&input);
    return array != nullptr ? array->name() : std::get<1>(input)->name();
}

detail::Source source_of(io::BinaryArray& array) {
    return {.type = {array.dtype().type, 1, array.dtype().size()},
            .swapped = array.dtype().swapped,
            .count = array.count(),
            .read = [&array](std::uint64_t first,
                             std::span<std::byte> bytes) { return array.read(first, bytes); },
            .in_order = !array.seekable()};
}

Terms::Terms(std::span<io::Input> inputs) {
    for (io::Input& input : inputs) {
        auto* array = std::get_if<io::BinaryArray>(&input);
        sides_.push_back(
            {&input, array != nullptr ? source_of(*array) : detail::Source{detail::value_type_of<double>()}});
    }
}

std::vector<detail::Source> Terms::sources() {
    std::vector<detail::Source> sources;
    sources.reserve(sides_.size());
    for (Side& side : sides_) {
        sources.push_back(
            {.type = side.stored.type,
             .swapped = side.stored.swapped,
             .read = [this, &side](std::uint64_t, std::span<std::byte> bytes) { return take(side, bytes); },
             .in_order = true});
    }
    return sources;
}

std::size_t Terms::take(Side& side, std::span<std::byte> bytes) {
    while (side.ready.size() < bytes.size() && read_batch()) {
    }
    const auto size = static_cast<std::ptrdiff_t>(std::min(bytes.size(), side.ready.size()));
    std::copy_n(side.ready.begin(), size, bytes.begin());
    side.ready.erase(side.ready.begin(), side.ready.begin() + size);
    return static_cast<std::size_t>(size) / side.stored.type.size;
}

bool Terms::read_batch() {
    const std::size_t cells = read_cells(sides_.front());
    if (const std::size_t others = sides_.size() == 2 ? read_cells(sides_.back()) : cells; others != cells) {
        const bool first_ends = cells < others;
        throw Error{fmt::format("{} ends after {}, but {} has more",
                                name_of(*sides_[first_ends ? 0 : 1].input),
                                base::counted(cells_ + std::min(cells, others), "value"),
                                name_of(*sides_[first_ends ? 1 : 0].input)),
                    "a dot product needs as many values in both"};
    }
    cells_ += cells;
    if (std::ranges::all_of(sides_, [](const Side& side) {
            return side.batch.remainders.empty() && side.batch.empty.empty();
        })) {
        count_ += cells;
        for (Side& side : sides_) {
            append_bytes(side.ready, side.cells);
        }
    } else {
        expand(cells);
    }
    return cells != 0;
}

std::size_t Terms::read_cells(Side& side) {
    side.next_remainder = 0;
    side.next_empty = 0;
    if (side.stored.read) {
        side.elements.resize(batch_cells * side.stored.type.size);
        const std::size_t cells = side.stored.read(cells_, side.elements);
        side.cells = std::span{side.elements}.first(cells * side.stored.type.size);
        return cells;
    }
    io::NumberStream& stream = *std::get<1>(*side.input);
    stream.read(side.batch, batch_cells);
    side.cells = std::as_bytes(std::span{side.batch.values});
    bytes_read_ = stream.progress().bytes_read;
    bytes_total_ = stream.progress().bytes_total.value_or(0);
    return side.batch.values.size();
}

void Terms::expand(std::size_t cells) {
    Side& x = sides_.front();
    Side& y = sides_.back();
    for (std::size_t cell = 0; cell < cells; ++cell) {
        for (Side& side : sides_) {
            side.load_parts(cell);
        }
        count_ += x.parts.empty() || y.parts.empty() ? 0U : 1U;
        for (const std::span<const std::byte> x_part : x.parts) {
            if (&x == &y) {
                append_bytes(x.ready, x_part);
                continue;
            }
            for (const std::span<const std::byte> y_part : y.parts) {
                append_bytes(x.ready, x_part);
                append_bytes(y.ready, y_part);
            }
        }
    }
}

void Terms::Side::load_parts(std::size_t cell) {
    parts.clear();
    if (next_empty < batch.empty.size() && batch.empty[next_empty] == cell) {
        ++next_empty;
        return;
    }
    parts.push_back(cells.subspan(cell * stored.type.size, stored.type.size));
    for (; next_remainder < batch.remainders.size() && batch.remainders[next_remainder].cell == cell;
         ++next_remainder) {
        parts.emplace_back(std::as_bytes(std::span{&batch.remainders[next_remainder].value, 1}));
    }
}

} // namespace cleat::totals
