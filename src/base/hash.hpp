#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace cleat::base {

/// A fast hash that is the same in every run. It detects accidents, not forgeries.
std::uint64_t hash(std::string_view bytes);

/// 32 hexadecimal digits that identify a list of texts, for naming cache entries.
std::string fingerprint(std::initializer_list<std::string_view> parts);

} // namespace cleat::base
