// Cuts a path's sweep into pieces of equal cost, whether its moves are long or short.
#pragma once

#include "apps/carve/points/lattice.hpp"

namespace cleat::carve {

/// A segment, and a small rectangle of the grid's columns to test against it: the segment's two ends, then
/// for x and for y the first index times 256 plus the count.
using Patch = std::array<std::int32_t, 8>;

/// The most columns along a side of a patch: where the radius allows, what a short move reaches.
std::uint32_t patch_side(const LatticePath& path);

/// Takes the patches of one launch, and the share of the path that is done with them.
using PatchBatch = std::function<void(std::span<const Patch>, double share)>;

/// Covers what the path reaches of the tile, in the path's order. No batch is empty.
void plan_patches(const LatticePath& path, const Tile& tile, const Allowance& allowance,
                  const PatchBatch& launch);

} // namespace cleat::carve
