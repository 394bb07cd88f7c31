#pragma once

#include <cleat/error.hpp>

#include <concepts>
#include <cstdint>

namespace cleat::detail {

/// A number of things, given as any type of integer. A negative one throws.
class Count {
public:
    template <std::integral T>
    constexpr Count(T value) : value_{static_cast<std::uint64_t>(value)} {
        if (value < T{}) {
            throw Error{ErrorKind::usage, "a size cannot be " + std::to_string(value)};
        }
    }

    constexpr operator std::uint64_t() const { return value_; }

private:
    std::uint64_t value_;
};

} // namespace cleat::detail
