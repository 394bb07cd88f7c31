#pragma once

#include <cleat/detail/typed.hpp>
#include <cleat/queue.hpp>

namespace cleat {

/// One value in device memory. An algorithm leaves its result there without waiting, and a later expression
/// uses it by name. Copies refer to the same value.
template <detail::Storable T>
requires detail::Writable<T>
class DeviceValue {
public:
    /// It has no value yet.
    explicit DeviceValue(const Queue& queue) : view_{Buffer<T>{queue, 1}} {}

    DeviceValue(const Queue& queue, const T& value) : view_{queue.upload(std::array{value})} {}

    /// One element of an array. Throws if there is none at that index.
    DeviceValue(const View<T>& array, detail::Count index) : view_{array.slice(index, 1)} {}

    /// Waits for the commands before it.
    [[nodiscard]] T get(const Queue& queue) const {
        return detail::returned_by<T>([&](const detail::Destination& value) {
            queue.read(view_.template as<std::byte>(), {static_cast<std::byte*>(value.host), sizeof(T)});
        });
    }

    /// For a kernel's pointer parameter, or an algorithm's array.
    const View<T>& view() const { return view_; }

private:
    View<T> view_;
};

namespace detail {

template <typename T>
Destination destination_of(const DeviceValue<T>& value) {
    return {{region_of(value.view()), value_type_of<T>()}};
}

} // namespace detail
} // namespace cleat
