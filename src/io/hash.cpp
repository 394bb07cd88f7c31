#include "io/hash.hpp"

#include "base/hash.hpp"

namespace cleat::io {

std::uint64_t hash(std::string_view bytes) {
    return base::hash(bytes);
}

std::string fingerprint(std::initializer_list<std::string_view> parts) {
    return base::fingerprint(parts);
}

} // namespace cleat::io
