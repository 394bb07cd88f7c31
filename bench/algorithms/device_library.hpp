#pragma once

#include "tasks.hpp"

#include <cleat/queue.hpp>

namespace cleat::bench {

/// A library whose arrays are OpenCL buffers.
class DeviceLibrary : public Library {
public:
    DeviceLibrary(const Queue& queue, std::size_t capacity) : queue_{queue} {
        for (Buffer<std::byte>& array : arrays_) {
            array = Buffer<std::byte>{queue, capacity};
        }
    }

    void write(Array array, const std::byte* bytes, std::size_t size) override {
        queue_.write(at<std::byte>(array, size), {bytes, size});
        queue_.finish();
    }

    void read(Array array, std::byte* bytes, std::size_t size) override {
        queue_.read(at<std::byte>(array, size), {bytes, size});
    }

protected:
    const Queue& queue() const { return queue_; }

    template <typename T>
    View<T> at(Array array, std::size_t count) const {
        return arrays_.at(static_cast<std::size_t>(array)).slice(0, count * sizeof(T)).template as<T>();
    }

    /// Times `work`, and the wait for it.
    template <typename Work>
    Entry finished(const Work& work) const {
        return {[this, work] {
            work();
            queue_.finish();
        }};
    }

    /// Times `work`, which waits for the number that it returns.
    template <typename Work>
    static Entry returning(const Work& work) {
        const auto value = std::make_shared<decltype(work())>();
        return {[=] { *value = work(); }, [=] { return as_returned(*value); }};
    }

    /// Times `sort`, which works in place on copies of the inputs.
    template <typename Work>
    Entry in_place(const Case& work, const Work& sort) const {
        Entry entry = finished(sort);
        entry.prepare = [this, work, size = work.count * size_of(work.type)] {
            queue_.copy(at<std::byte>(Array::x, size), at<std::byte>(Array::first, size));
            if (has_second_array(work.task)) {
                queue_.copy(at<std::byte>(Array::y, size), at<std::byte>(Array::second, size));
            }
            queue_.finish();
        };
        return entry;
    }

private:
    Queue queue_;
    std::array<Buffer<std::byte>, 4> arrays_;
};

} // namespace cleat::bench
