// A kernel argument with its C++ type turned into data, for checking against the kernel's signature.
#pragma once

#include <cleat/buffer.hpp>
#include <cleat/detail/value_type.hpp>
#include <cleat/image.hpp>
#include <cleat/sampler.hpp>

#include <array>
#include <type_traits>

namespace cleat::detail {

/// Refers to the caller's object, so it lives no longer than the call that takes it.
struct Argument {
    enum class Kind : std::uint8_t {
        value,
        view,
        const_view,
        local,
        memory_handle,
        sampler_handle,
        image,
        sampler
    };

    Kind kind = Kind::value;
    ValueType type;                 ///< of the value, or of one element
    const void* value = nullptr;    ///< for a value or a handle
    const Region* region = nullptr; ///< for a view
    std::uint64_t count = 0;        ///< for local memory
    const ImageRegion* image = nullptr;
    const Sampler* sampler = nullptr;
};

template <typename T>
Argument view_argument(const View<T>& view) {
    return {.kind = std::is_const_v<T> ? Argument::Kind::const_view : Argument::Kind::view,
            .type = value_type_of<T>(),
            .region = &region_of(view)};
}

template <typename Pixel>
Argument image_argument(const ImageView<Pixel>& view) {
    return {.kind = Argument::Kind::image, .image = &region_of(view)};
}

inline Argument argument_of(const Sampler& sampler) {
    return {.kind = Argument::Kind::sampler, .sampler = &sampler};
}

template <typename T>
Argument argument_of(const Local<T>& local) {
    return {.kind = Argument::Kind::local, .type = value_type_of<T>(), .count = local.count};
}

template <typename T>
Argument argument_of(const T& object) {
    if constexpr (requires { view_argument(object); }) {
        return view_argument(object);
    } else if constexpr (requires { image_argument(object); }) {
        return image_argument(object);
    } else if constexpr (std::is_same_v<T, cl_mem> || std::is_same_v<T, cl_sampler>) {
        return {.kind = std::is_same_v<T, cl_mem> ? Argument::Kind::memory_handle
                                                  : Argument::Kind::sampler_handle,
                .type = {.size = sizeof(void*)},
                .value = &object};
    } else {
        static_assert(Storable<T> && !std::is_array_v<T>,
                      "a kernel cannot reach host memory: pass a Buffer, such as queue.upload(values)");
        return {.kind = Argument::Kind::value, .type = value_type_of<T>(), .value = &object};
    }
}

} // namespace cleat::detail
