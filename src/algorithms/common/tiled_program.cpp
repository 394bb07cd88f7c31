#include "algorithms/common/tiled_program.hpp"

#include "algorithms/expressions/source.hpp"

#include <cleat/queue.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace cleat::detail {
namespace {

constexpr std::size_t word_size = sizeof(std::uint32_t);

/// The elements that each work-item takes of a tile.
std::uint64_t items_in(const Tuning& tuning, const Tiling& tiling) {
    const TileShape& shape = tuning.*tiling.shape;
    const std::size_t size = tiling.element_size;
    if (tiling.traversal == Traversal::stripes || shape.group_size == 1) {
        return std::max<std::uint64_t>(1, shape.words * word_size / std::bit_ceil(size));
    }
    // Runs start in different banks of local memory if they have an odd number of elements, or of words.
    const std::uint64_t in_a_word = word_size % size == 0 ? word_size / size : 1;
    const std::uint64_t units = std::clamp<std::uint64_t>(shape.words * word_size / std::max(size, word_size),
                                                          1, tiling.longest_run / in_a_word);
    return (units - 1 + units % 2) * in_a_word;
}

/// The shapes fit in local memory with numbers. Larger elements get shorter runs, and then smaller groups.
Tuning with_room(Tuning tuning, const Tiling& tiling, const DeviceInfo& device) {
    if (tiling.traversal == Traversal::stripes || std::max(tiling.element_size, tiling.carry_size / 2) <= 8) {
        return tuning;
    }
    const std::size_t carry_size = std::max(tiling.element_size, tiling.carry_size);
    const std::uint64_t room = std::min<std::uint64_t>(device.local_memory, 48 << 10) / 32 * 31;
    for (TileShape& shape = tuning.*tiling.shape; shape.group_size > 1;) {
        // Some kernels keep two bytes beside each element, and a word beside each run.
        const std::uint64_t items = items_in(tuning, tiling);
        if (shape.group_size * (items * (tiling.element_size + 2) + 2 * carry_size + word_size) <= room) {
            break;
        }
        if (items > 3 || (items > 1 && shape.group_size == 32)) {
            --shape.words;
        } else {
            tuning = in_smaller_groups(tuning, tiling.shape, shape.group_size - 32);
        }
    }
    (tuning.*tiling.shape).registers = 0;
    return tuning;
}

} // namespace

TiledProgram::TiledProgram(const Bindings& bindings, std::string_view source, const Tiling& tiling)
    : TiledProgram{BoundProgram{bindings.queue(), bindings.algorithm(), source, &bindings}, tiling} {}

TiledProgram::TiledProgram(const Queue& queue, std::string_view algorithm, std::string_view source,
                           const Tiling& tiling)
    : TiledProgram{BoundProgram{queue, algorithm, source, nullptr}, tiling} {}

TiledProgram::TiledProgram(BoundProgram program, const Tiling& tiling)
    : BoundProgram{std::move(program)}, tiling_{tiling}, tuning_{tuning_for(queue().device().info())} {
    if (TileShape& shape = tuning_.*tiling.shape; shape.short_words != 0 && tiles() < tuning_.few_tiles) {
        shape.words = shape.short_words;
    }
    tuning_ = with_room(tuning_, tiling, queue().device().info());
}

void TiledProgram::define_order(const ValueType& key, bool descending, std::size_t held_size) {
    define("KEY", bits_of_size(std::max(key.size, held_size)));
    define("KEY_FLOAT_SIZE", is_floating(key) ? key.size : 0);
    define("KEY_IS_SIGNED", traits_of(*key.scalar).is_signed ? 1 : 0);
    define("DESCENDING", descending ? 1 : 0);
}

void TiledProgram::define_streaming(const TypedRegion& output) {
    // In place, each line is read anyway. Processors stream no store of under four bytes.
    const auto is_output = [&](const TypedRegion& input) {
        return input.region.native() == output.region.native() &&
               input.region.offset() == output.region.offset();
    };
    const bool streams = output.region.size() >= tuning_.streaming_size && output.type.scalar &&
                         output.type.size >= word_size && output.type.width != 3 &&
                         std::ranges::none_of(bindings()->streamed_arrays(), is_output);
    define("STREAMING", streams ? 1 : 0);
}

void TiledProgram::use_packs(const TypedRegion& output) {
    // A CPU's compiler finds its own vectors.
    if (group_size() > 1) {
        std::vector<TypedRegion> arrays = bindings()->streamed_arrays();
        arrays.push_back(output);
        std::size_t pack = 16 / bindings()->widest_streamed(output.type.size);
        if (tiling_.traversal == Traversal::runs) {
            pack = std::min(pack, word_size / output.type.size);
        }
        const auto suits = [&](const TypedRegion& array) {
            return is_number(array.type) && array.region.offset() % (pack * array.type.size) == 0;
        };
        pack_ = pack > 1 && std::ranges::all_of(arrays, suits) ? pack : 1;
    }
    if (pack_ > 1) {
        define("OUTPUT_PACK", pack_name(pack_ * output.type.size));
    } else {
        define("OUTPUT_PACK", output.type);
    }
}

void TiledProgram::build() {
    std::string key;
    key.reserve(512);
    append_bytes(key, std::array<std::uint64_t, 6>{group_size(), items_in(tuning_, tiling_), pack_,
                                                   (tuning_.*tiling_.shape).registers, tuning_.look_back,
                                                   tuning_.ptx ? 1U : 0U});
    const std::size_t allowed = BoundProgram::build(
        std::move(key), group_size(), [this](std::size_t most_items) { return fitting_for(most_items); });
    tuning_ = in_smaller_groups(tuning_, tiling_.shape, allowed);
}

std::uint64_t TiledProgram::tile_size() const {
    return group_size() * items_in(tuning_, tiling_);
}

Shares TiledProgram::shares() const {
    // The upper bound keeps loops and counters short.
    constexpr std::uint64_t most_tiles = 256;
    const std::uint64_t all = tiles();
    std::uint64_t groups = std::max<std::uint64_t>(1, tuning_.sharing_groups / ((group_size() + 255) / 256));
    if (const std::uint64_t units = queue().device().info().compute_units; units != 0 && groups > units) {
        // All of them have to run at once.
        constexpr std::uint64_t registers_of_a_unit = 65536;
        const std::uint64_t registers = std::max(1U, (tuning_.*tiling_.shape).registers) * group_size();
        groups = units * std::clamp<std::uint64_t>(registers_of_a_unit / registers, 1, groups / units);
    }
    const std::uint64_t share = std::clamp<std::uint64_t>((all + groups - 1) / groups, 1, most_tiles);
    return {.groups = (all + share - 1) / share, .tiles = share};
}

ValueType TiledProgram::index_type() const {
    return tuning_.wide_indexes || tiling_.count > UINT32_MAX ? uint64_type : uint32_type;
}

BoundProgram::Fitting TiledProgram::fitting_for(std::size_t most_items) const {
    const Tuning tuning = in_smaller_groups(tuning_, tiling_.shape, most_items);
    const TileShape& shape = tuning.*tiling_.shape;
    return {fmt::format("#define GROUP_SIZE {}\n#define ITEMS {}\n#define PACK {}\n#define PTX {:d}\n"
                        "#define LOOK_BACK {}\n#define PREFETCH_TILES {}\n",
                        shape.group_size, items_in(tuning, tiling_), pack_, tuning.ptx, tuning.look_back,
                        tuning.ptx ? queue().device().info().compute_units : 0),
            shape.registers != 0 ? fmt::format(" -cl-nv-maxrregcount={}", shape.registers) : "", pack_,
            tuning.ptx};
}

} // namespace cleat::detail
