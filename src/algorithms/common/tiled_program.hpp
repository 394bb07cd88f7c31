// The host's side of tile.cl: one algorithm's kernels, built for its types and its tile.
#pragma once

#include "algorithms/common/launch_values.hpp"
#include "algorithms/common/tuning.hpp"
#include "core/library_programs.hpp"

namespace cleat::detail {

/// How work-items go through a tile: in stripes across the group, or each along a run in local memory.
enum class Traversal { stripes, runs };

/// What decides an algorithm's tile.
struct Tiling {
    TileShape Tuning::*shape; ///< its entry in the device's tuning
    Traversal traversal;
    std::size_t element_size;
    std::uint64_t count; ///< of the elements
};

/// Neighbouring tiles for each group, where a group's end costs as much as a tile.
struct Shares {
    std::uint64_t groups;
    std::uint64_t tiles; ///< in each
};

/// An array that a kernel accesses in packs, and the macro for the type of one.
struct PackedArray {
    std::string_view macro;
    const TypedRegion& array;
};

/// Takes its definitions, is built, and then runs. Building may make its groups, and so its tiles, smaller.
class TiledProgram {
public:
    /// `source` is an embedded file.
    TiledProgram(const Queue& queue, std::string_view algorithm, std::string_view source,
                 const Tiling& tiling);

    /// The texts are literals: a program is found again by their addresses.
    void define(std::string_view macro, std::string_view value);
    void define(std::string_view macro, std::uint64_t value);

    /// Also defines <macro>_BITS, the unsigned integer of the same size. Throws if the device lacks the type.
    void define(std::string_view macro, ElementType type);

    /// Defines what rank.cl needs.
    void define_order(ElementType key, bool descending);

    /// Defines what streaming.cl needs.
    void define_streaming(const TypedRegion& output, std::span<const TypedRegion> inputs);

    /// Defines PACK, the number of elements that one access can take from each of the arrays.
    void define_packs(std::initializer_list<PackedArray> arrays);

    void define(UserFunction function);

    void build();

    const Queue& queue() const { return queue_; }
    std::string_view algorithm() const { return algorithm_; }
    const Tuning& tuning() const { return tuning_; }
    std::uint64_t group_size() const { return (tuning_.*tiling_.shape).group_size; }
    std::uint64_t tile_size() const;
    std::uint64_t tiles() const { return (tiling_.count + tile_size() - 1) / tile_size(); }
    Shares shares() const;

    /// The type that holds any number from 0 to the count.
    ElementType index_type() const;

    void run(std::string_view kernel, std::uint64_t groups, const LaunchValues& values) const;

private:
    struct Definition {
        std::string_view macro;
        std::variant<std::string_view, std::uint64_t, ElementType> value;
    };

    void require_type(ElementType type) const;
    std::string key() const;
    ProgramText text_for(std::size_t most_items) const;

    const Queue& queue_;
    std::string_view algorithm_;
    std::string_view source_;
    Tiling tiling_;
    Tuning tuning_;
    std::vector<Definition> definitions_;
    std::optional<UserFunction> function_;
    std::shared_ptr<const LibraryProgram> built_;
};

} // namespace cleat::detail
