// Large transfers between ordinary host memory and a GPU, through pinned blocks.
#pragma once

#include <cleat/queue.hpp>

namespace cleat::detail {

void upload_in_blocks(const Queue& queue, std::span<const std::byte> bytes, const Region& target);
void download_in_blocks(const Queue& queue, const Region& source, std::span<std::byte> bytes);

} // namespace cleat::detail
