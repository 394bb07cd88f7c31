// Device data as the host holds it: mapped in place, or on its way back.
#pragma once

#include <cleat/event.hpp>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace cleat {

class Queue;

/// A view's elements in host memory, from Queue::map(), until this object ends. On a device that shares
/// the host's memory nothing is copied. Meanwhile, commands that could race with it are refused.
template <typename T>
class Mapping {
public:
    T* data() const { return static_cast<T*>(bytes_.get()); }
    std::size_t size() const { return bytes_ ? size_ : 0; }
    T* begin() const { return data(); }
    T* end() const { return data() + size(); }
    T& operator[](std::size_t index) const { return data()[index]; }

private:
    friend Queue;
    Mapping(std::shared_ptr<void> bytes, std::size_t size) : bytes_{std::move(bytes)}, size_{size} {}

    std::shared_ptr<void> bytes_;
    std::size_t size_;
};

/// A download under way, from Queue::start_download(). It owns the memory that the device writes to, and
/// hands it over only when the transfer has ended.
template <typename T>
class Download {
public:
    Download(Download&&) noexcept = default;
    Download& operator=(Download&&) noexcept = default;

    const Event& event() const { return event_; }

    /// Waits for the values and gives them away.
    std::vector<T> get() && {
        event_.wait();
        return std::move(*values_);
    }

private:
    friend Queue;
    Download(std::shared_ptr<std::vector<T>> values, Event event)
        : values_{std::move(values)}, event_{std::move(event)} {}

    std::shared_ptr<std::vector<T>> values_; ///< shared with the queue, in case this object ends first
    Event event_;
};

} // namespace cleat
