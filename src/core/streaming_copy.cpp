#include "core/streaming_copy.hpp"

#include <algorithm>
#include <cstdint>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace cleat::detail {

void copy_past_caches(std::span<const std::byte> source, std::byte* target) {
#if defined(__SSE2__)
    constexpr std::size_t width = sizeof(__m128i);
    const std::size_t unaligned = std::min(source.size(), -reinterpret_cast<std::uintptr_t>(target) % width);
    target = std::copy_n(source.data(), unaligned, target);
    source = source.subspan(unaligned);
    for (; source.size() >= width; source = source.subspan(width), target += width) {
        _mm_stream_si128(reinterpret_cast<__m128i*>(target),
                         _mm_loadu_si128(reinterpret_cast<const __m128i*>(source.data())));
    }
    _mm_sfence();
#endif
    std::ranges::copy(source, target);
}

} // namespace cleat::detail
