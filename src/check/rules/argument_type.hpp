#pragma once

#include "check/model/objects.hpp"

namespace cleat::check {

/// Whether `bytes`, which are about to replace `argument`, are nearly for certain an integer for a
/// floating-point parameter, or the reverse. It is quick where they are not.
bool looks_mistyped(const Parameter& parameter, const Argument& argument, std::string_view bytes);

} // namespace cleat::check
