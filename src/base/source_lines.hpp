#pragma once

#include <string>
#include <string_view>

namespace cleat::base {

/// The line that makes a compiler call the next one line 1 of `file`, whatever bytes that name has.
std::string line_directive(std::string_view file);

/// NVIDIA's compiler ignores #line, and places every message at "<kernel>:LINE". This gives its log the files
/// and lines that the source's #line directives name, as other compilers do.
std::string apply_line_directives(std::string_view log, std::string_view source);

} // namespace cleat::base
