// The OpenCL functions as data: a number for each, and arguments as words.
#pragma once

#include "base/opencl.hpp"

#include <CL/cl_egl.h>
#include <CL/cl_gl.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace cleat::check {

enum class Api : std::uint8_t {
#define CLEAT_CALL(name, ...) name, // NOLINT(readability-identifier-naming)
#include "check/api/calls.def"
};

inline constexpr std::array api_names{
#define CLEAT_CALL(name, ...) #name,
#include "check/api/calls.def"
};

inline constexpr std::size_t api_count = api_names.size();
inline constexpr std::size_t most_parameters = 14;

/// The number of the function with this name, or api_count for any other name.
std::size_t api_index(const char* name);

/// Holds any argument or result of an OpenCL function: all are integers or pointers.
using Word = std::uint64_t;

template <typename T>
Word to_word(T value) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<std::uintptr_t>(value);
    } else {
        return static_cast<Word>(value);
    }
}

template <typename T>
T from_word(Word word) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<T>(word);
    } else {
        return static_cast<T>(word);
    }
}

} // namespace cleat::check
