#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cleat::check {

/// The names of OpenCL's failures.
std::vector<std::string> status_names();

/// The failure that a word stands for: "CL_INVALID_VALUE", "invalid_value", "-30" or "30".
std::optional<int> find_status(std::string_view word);

/// Its name and number, its usual causes where a program can have some, and the rules that find them.
std::string explain_status(int status);

} // namespace cleat::check
