// The host's side of tile.cl: one algorithm's kernels, built for its types and its tile.
#pragma once

#include "algorithms/common/bound_program.hpp"
#include "algorithms/common/tuning.hpp"

namespace cleat::detail {

/// How work-items go through a tile: in stripes across the group, or each along a run in local memory.
enum class Traversal { stripes, runs };

/// What decides an algorithm's tile.
struct Tiling {
    TileShape Tuning::*shape; ///< its entry in the device's tuning
    Traversal traversal;
    std::size_t element_size;
    std::uint64_t count;                    ///< of the elements
    std::uint64_t longest_run = UINT64_MAX; ///< that a GPU's kernel can handle
    std::size_t carry_size = 0;             ///< in bytes, where that is more than an element's
};

/// Neighbouring tiles for each group, where a group's end costs as much as a tile.
struct Shares {
    std::uint64_t groups;
    std::uint64_t tiles; ///< in each
};

/// Takes its definitions, is built, and then runs. Building may make its groups, and so its tiles, smaller.
class TiledProgram : public BoundProgram {
public:
    TiledProgram(const Bindings& bindings, std::string_view source, const Tiling& tiling);
    TiledProgram(const Queue& queue, std::string_view algorithm, std::string_view source,
                 const Tiling& tiling);

    /// Defines what rank.cl needs. KEY has `held_size` bytes, or as many as the key.
    void define_order(const ValueType& key, bool descending, std::size_t held_size = 0);

    /// Defines what streaming.cl needs.
    void define_streaming(const TypedRegion& output);

    /// Lets one access take several elements of each streamed array, and of `output`, whose type for them is
    /// OUTPUT_PACK. They are PACK in number, which is otherwise 1.
    void use_packs(const TypedRegion& output);

    void build();

    const Tuning& tuning() const { return tuning_; }
    std::uint64_t group_size() const { return (tuning_.*tiling_.shape).group_size; }
    std::uint64_t tile_size() const;
    std::uint64_t tiles() const { return (tiling_.count + tile_size() - 1) / tile_size(); }
    Shares shares() const;

    /// The type that holds any number from 0 to the count.
    ValueType index_type() const;

    void run(std::string_view kernel, std::uint64_t groups, const LaunchValues& values) const {
        launch(kernel, groups * group_size(), values);
    }

private:
    TiledProgram(BoundProgram program, const Tiling& tiling);

    Fitting fitting_for(std::size_t most_items) const;

    Tiling tiling_;
    Tuning tuning_;
    std::size_t pack_ = 1;
};

} // namespace cleat::detail
