#pragma once

#include <cleat/lazy.hpp>

namespace cleat::detail {

/// assign(), as a part of `algorithm`. The two have the same type, and `input` is no shorter.
void assign_for(std::string_view algorithm, const Queue& queue, const TypedRegion& output,
                const TypedInput& input);

/// 0, 1, 2 and so on.
TypedInput counting(const ValueType& type);

} // namespace cleat::detail
