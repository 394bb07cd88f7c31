// How many elements the arrays of a call have. A Lazy may leave that to the others.
#pragma once

#include <cleat/lazy.hpp>

#include <initializer_list>

namespace cleat::detail {

/// Throws if a formula reads arrays of different sizes at `[i]`.
std::optional<std::uint64_t> known_size(const TypedInput& input);

/// The size of an array, and what the algorithm's declaration calls that.
struct NamedSize {
    NamedSize(std::string_view array_name, const TypedRegion& array) : name{array_name}, size{array.size()} {}
    NamedSize(std::string_view array_name, const TypedInput& input)
        : name{array_name}, size{known_size(input)} {}

    std::string_view name;
    std::optional<std::uint64_t> size;
};

/// Throws if the sizes differ, or if none is known.
std::uint64_t common_size(std::string_view algorithm, std::initializer_list<NamedSize> arrays);

} // namespace cleat::detail
