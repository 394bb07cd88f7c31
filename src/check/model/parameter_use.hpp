#pragma once

#include "check/model/objects.hpp"

namespace cleat::check {

/// What a kernel's source text shows of a parameter that points to numbers and is not const. Use::reads if
/// it only ever stands as `name[...]` where nothing can change it, Use::writes if that is assigned to, and
/// Use::may_write wherever a macro or another form leaves doubt.
Use use_in_source(std::string_view source, std::string_view kernel, std::string_view parameter);

} // namespace cleat::check
