#pragma once

#include <string>
#include <string_view>

namespace cleat::base {

/// NVIDIA's compiler ignores #line, and places every message at "<kernel>:LINE". This gives its log the files
/// and lines that the source's #line directives name, as other compilers do.
std::string apply_line_directives(std::string_view log, std::string_view source);

} // namespace cleat::base
