#include "base/hash.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cleat::base {

std::uint64_t hash(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string fingerprint(std::initializer_list<std::string_view> parts) {
    std::string joined;
    for (const std::string_view part : parts) {
        joined += fmt::format("{}:{}", part.size(), part);
    }
    const XXH128_hash_t digest = XXH3_128bits(joined.data(), joined.size());
    return fmt::format("{:016x}{:016x}", digest.high64, digest.low64);
}

} // namespace cleat::base
