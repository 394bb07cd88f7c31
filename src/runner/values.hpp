#pragma once

#include <cleat/signature.hpp>

#include <string_view>
#include <vector>

namespace cleat::runner {

/// The bytes of a number, or of a vector whose components are separated by commas. None if the text is no
/// value of that type.
std::optional<std::vector<std::byte>> parse_value(std::string_view text, const DataType& type);

} // namespace cleat::runner
