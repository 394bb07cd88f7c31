#include "algorithms/common/tiled_program.hpp"

#include "core/driver.hpp"

#include <cleat/queue.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace cleat::detail {
namespace {

/// The elements that each work-item takes of a tile.
std::uint64_t items_in(const Tuning& tuning, const Tiling& tiling) {
    const TileShape& shape = tuning.*tiling.shape;
    const std::uint64_t items =
        std::max<std::uint64_t>(1, shape.words * sizeof(std::uint32_t) / tiling.element_size);
    const bool must_be_odd = tiling.traversal == Traversal::runs && shape.group_size > 1;
    return must_be_odd && items % 2 == 0 ? items - 1 : items;
}

template <typename Value>
std::uint64_t identity_of(Value value) {
    if constexpr (std::same_as<Value, std::string_view>) {
        return reinterpret_cast<std::uintptr_t>(value.data());
    } else {
        return static_cast<std::uint64_t>(value);
    }
}

template <typename Value>
std::string flags_defining(std::string_view macro, Value value) {
    if constexpr (std::same_as<Value, ElementType>) {
        return fmt::format(" -D {0}={1} -D {0}_BITS={2}", macro, traits_of(value).opencl_name,
                           traits_of(bits_of(value)).opencl_name);
    } else {
        return fmt::format(" -D {}={}", macro, value);
    }
}

template <typename Plain>
void append_bytes(std::string& key, const Plain& value) {
    key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

} // namespace

TiledProgram::TiledProgram(const Queue& queue, std::string_view algorithm, std::string_view source,
                           const Tiling& tiling)
    : queue_{queue}, algorithm_{algorithm}, source_{source}, tiling_{tiling}, tuning_{tuning_for(
                                                                                  queue.device().info())} {
    if (TileShape& shape = tuning_.*tiling.shape; shape.short_words != 0 && tiles() < tuning_.few_tiles) {
        shape.words = shape.short_words;
    }
    definitions_.reserve(16);
}

void TiledProgram::define(std::string_view macro, std::string_view value) {
    definitions_.push_back({macro, value});
}

void TiledProgram::define(std::string_view macro, std::uint64_t value) {
    definitions_.push_back({macro, value});
}

void TiledProgram::define(std::string_view macro, ElementType type) {
    require_type(type);
    definitions_.push_back({macro, type});
}

void TiledProgram::define_order(ElementType key, bool descending) {
    define("KEY", bits_of(key));
    define("KEY_IS_FLOAT", traits_of(key).is_floating ? 1 : 0);
    define("KEY_IS_SIGNED", traits_of(key).is_signed ? 1 : 0);
    define("DESCENDING", descending ? 1 : 0);
}

void TiledProgram::define_streaming(const TypedRegion& output, std::span<const TypedRegion> inputs) {
    // In place, each line is read anyway. Processors stream no store of under four bytes.
    const bool in_place = std::ranges::any_of(inputs, [&](const TypedRegion& input) {
        return input.region.native() == output.region.native() &&
               input.region.offset() == output.region.offset();
    });
    const bool is_large = output.region.size() >= tuning_.streaming_size;
    define("STREAMING", is_large && !in_place && traits_of(output.type).size >= 4 ? 1 : 0);
}

void TiledProgram::define_packs(std::initializer_list<PackedArray> arrays) {
    constexpr std::array<std::string_view, 5> types_by_size{"uchar", "ushort", "uint", "uint2", "uint4"};
    const auto size_of = [](const PackedArray& packed) { return traits_of(packed.array.type).size; };
    const std::uint64_t longest = 16 / size_of(*std::ranges::max_element(arrays, {}, size_of));
    const bool is_aligned = std::ranges::all_of(arrays, [&](const PackedArray& packed) {
        return packed.array.region.offset() % (longest * size_of(packed)) == 0;
    });
    // A CPU's compiler finds its own vectors.
    const std::uint64_t pack = is_aligned && group_size() > 1 ? longest : 1;
    define("PACK", pack);
    for (const auto& [macro, array] : arrays) {
        const ElementTraits& traits = traits_of(array.type);
        define(macro, pack == 1
                          ? traits.opencl_name
                          : types_by_size.at(static_cast<std::size_t>(std::countr_zero(pack * traits.size))));
    }
}

void TiledProgram::define(UserFunction function) {
    for (const Variable& variable : function.variables) {
        require_type(variable.type);
    }
    function_ = std::move(function);
}

void TiledProgram::build() {
    try {
        built_ = library_programs(queue_).find(
            queue_, key(), group_size(), [this](std::size_t most_items) { return text_for(most_items); });
    } catch (const Error& error) {
        if (!function_ || error.status() != CL_BUILD_PROGRAM_FAILURE) {
            throw;
        }
        std::string_view log = error.what();
        log = log.substr(0, log.find_last_not_of('\n') + 1);
        throw Error{
            fmt::format("{}: with the expression '{}', {}", algorithm_, function_->text, log),
            fmt::format("write one OpenCL C expression, with no semicolon; it can use {}\n"
                        "        where a call is ambiguous, cast its arguments, as in sqrt((float)x)\n"
                        "        Expression::with(name, value) adds a name",
                        declare_all(function_->variables)),
            error.status()};
    }
    tuning_ = in_smaller_groups(tuning_, tiling_.shape, built_->group_size);
}

std::uint64_t TiledProgram::tile_size() const {
    return group_size() * items_in(tuning_, tiling_);
}

Shares TiledProgram::shares() const {
    // The upper bound keeps loops and counters short.
    constexpr std::uint64_t most_tiles = 256;
    const std::uint64_t all = tiles();
    std::uint64_t groups = std::max<std::uint64_t>(1, tuning_.sharing_groups / ((group_size() + 255) / 256));
    if (const std::uint64_t units = queue_.device().info().compute_units; units != 0 && groups > units) {
        groups -= groups % units;
    }
    const std::uint64_t share = std::clamp<std::uint64_t>((all + groups - 1) / groups, 1, most_tiles);
    return {.groups = (all + share - 1) / share, .tiles = share};
}

ElementType TiledProgram::index_type() const {
    return tuning_.wide_indexes || tiling_.count > UINT32_MAX ? ElementType::uint64 : ElementType::uint32;
}

void TiledProgram::run(std::string_view kernel, std::uint64_t groups, const LaunchValues& values) const {
    launch_with(queue_, built_->kernel(kernel), groups * group_size(), values);
}

void TiledProgram::require_type(ElementType type) const {
    const DeviceInfo& device = queue_.device().info();
    if (type == ElementType::float64 && !device.has_doubles) {
        throw Error{ErrorKind::device,
                    fmt::format("{}: '{}' cannot compute with doubles", algorithm_, device.name),
                    "use float, or another device"};
    }
}

std::string TiledProgram::key() const {
    std::string key;
    key.reserve(16 * definitions_.size() + 160);
    append_bytes(key, source_.data());
    append_bytes(key, std::array<std::uint64_t, 5>{group_size(), items_in(tuning_, tiling_),
                                                   (tuning_.*tiling_.shape).registers, tuning_.look_back,
                                                   tuning_.ptx ? 1U : 0U});
    append_bytes(key, definitions_.size());
    for (const auto& [macro, value] : definitions_) {
        const auto word = [](auto alternative) { return identity_of(alternative); };
        append_bytes(key, std::array{identity_of(macro), std::visit(word, value)});
    }
    if (function_) {
        append_bytes(key, function_->variables.size());
        for (const auto& [name, type] : function_->variables) {
            append_bytes(key, type);
            key.append(name).push_back('\0');
        }
        key.append(function_->text);
    }
    return key;
}

ProgramText TiledProgram::text_for(std::size_t most_items) const {
    const Tuning tuning = in_smaller_groups(tuning_, tiling_.shape, most_items);
    const TileShape& shape = tuning.*tiling_.shape;
    // Without -w, some drivers print the number of warnings on standard error.
    std::string flags =
        fmt::format("-w -D GROUP_SIZE={} -D ITEMS={} -D PTX={:d} -D LOOK_BACK={} -D PREFETCH_TILES={}",
                    shape.group_size, items_in(tuning, tiling_), tuning.ptx, tuning.look_back,
                    tuning.ptx ? queue_.device().info().compute_units : 0);
    for (const Definition& definition : definitions_) {
        flags +=
            std::visit([&](auto value) { return flags_defining(definition.macro, value); }, definition.value);
    }
    if (shape.registers != 0) {
        flags += fmt::format(" -cl-nv-maxrregcount={}", shape.registers);
    }
    return {(function_ ? source_of(*function_) : "").append(source_), flags};
}

} // namespace cleat::detail
