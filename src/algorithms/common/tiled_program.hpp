// The host's side of tile.cl: one algorithm's kernels, built for its types and its tile.
#pragma once

#include "algorithms/common/arrays.hpp"
#include "algorithms/common/tuning.hpp"
#include "algorithms/common/user_function.hpp"

#include <cleat/program.hpp>

#include <variant>
#include <vector>

namespace cleat::detail {

/// A kernel argument. A TypedRegion fills two parameters, its buffer and its offset in it; a scratch array
/// starts at the start of its buffer, and fills one.
using LaunchValue = std::variant<TypedRegion, const ScratchArray*, TypedValue, std::uint64_t, PackedValues,
                                 Local<std::uint32_t>>;
using LaunchValues = std::vector<LaunchValue>;

/// How work-items go through a tile: in stripes across the group, or each along a run in local memory.
enum class Traversal { stripes, runs };

/// Neighbouring tiles for each group, where a group's end costs as much as a tile.
struct Shares {
    std::uint64_t groups;
    std::uint64_t tiles; ///< in each
};

class TiledProgram {
public:
    /// `shape` picks the algorithm's entry in the device's tuning. An element takes `element_size` bytes.
    TiledProgram(const Queue& queue, std::string_view algorithm, std::string_view source,
                 TileShape Tuning::*shape, Traversal traversal, std::size_t element_size);

    void define(std::string_view macro, std::string_view value);
    void define(std::string_view macro, std::uint64_t value);

    /// Also defines <macro>_BITS, the unsigned integer of the same size. Throws if the device lacks the type.
    void define(std::string_view macro, ElementType type);

    /// Defines what rank.cl needs.
    void define_order(ElementType key, bool descending);

    /// Defines what streaming.cl needs.
    void define_streaming(const TypedRegion& output, std::span<const TypedRegion> inputs);

    void define(UserFunction function);

    const Queue& queue() const { return queue_; }
    std::string_view algorithm() const { return algorithm_; }
    const Tuning& tuning() const { return tuning_; }
    std::uint64_t tile_size() const { return tile_size_; }
    std::uint64_t tiles(std::uint64_t count) const { return (count + tile_size_ - 1) / tile_size_; }
    Shares shares(std::uint64_t count) const;

    /// The type that holds any number from 0 to `count`.
    ElementType index_type(std::uint64_t count) const;

    void run(std::string_view kernel, std::uint64_t groups, const LaunchValues& values) const;

private:
    void require_type(ElementType type) const;
    Kernel build(std::string_view kernel) const;

    const Queue& queue_;
    std::string_view algorithm_;
    std::string_view source_;
    Tuning tuning_;
    std::uint64_t group_size_;
    std::uint64_t tile_size_;
    std::string flags_ = "-w"; ///< some drivers print the number of warnings on standard error
    std::optional<UserFunction> function_;
};

} // namespace cleat::detail
