#pragma once

#include <cstddef>
#include <span>

namespace cleat::detail {

/// Copies past the caches, for results on their way to a large array. An ordinary copy would push out the
/// pinned blocks, which the bus and the cores otherwise share in the last-level cache.
void copy_past_caches(std::span<const std::byte> source, std::byte* target);

} // namespace cleat::detail
