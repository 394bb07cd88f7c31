// Hashes that the apps store in their files, so they never change.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace cleat::io {

/// Detects accidents, not forgeries.
std::uint64_t hash(std::string_view bytes);

/// 32 hexadecimal digits that identify a list of texts.
std::string fingerprint(std::initializer_list<std::string_view> parts);

} // namespace cleat::io
