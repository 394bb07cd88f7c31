#pragma once

#include <cleat/detail/count.hpp>
#include <cleat/native.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace cleat {

class Queue;

namespace detail {

class Memory;

/// Bytes of a device allocation, which the region keeps alive. `memory` may be null when it is empty.
class Region {
public:
    Region() = default;
    Region(const Queue& queue, std::uint64_t count, std::size_t element_size);
    Region(const Queue& queue, cl_mem native, std::size_t element_size);
    explicit Region(std::shared_ptr<Memory> memory);

    Region slice(std::uint64_t first, std::uint64_t count, std::size_t element_size) const;
    Region whole() const;
    void require_whole_elements(std::size_t element_size) const;

    const std::shared_ptr<Memory>& memory() const { return memory_; }
    std::uint64_t offset() const { return memory_ ? offset_ : 0; }
    std::uint64_t size() const { return memory_ ? size_ : 0; }
    cl_mem native() const;

private:
    std::shared_ptr<Memory> memory_;
    std::uint64_t offset_ = 0;
    std::uint64_t size_ = 0;
};

template <typename T>
concept Storable = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

struct Formula;

/// What an algorithm reads: a View, which has a region, or a Lazy, which has a formula.
template <typename T>
class Readable {
public:
    Readable() = default;

    template <typename Mutable>
    requires std::is_same_v<const Mutable, T> Readable(const Readable<Mutable>& other)
        : region_{other.region_}, formula_{other.formula_} {}

protected:
    explicit Readable(Region region, std::shared_ptr<const Formula> formula = nullptr)
        : region_{std::move(region)}, formula_{std::move(formula)} {}

    Region region_;
    std::shared_ptr<const Formula> formula_;

private:
    template <typename>
    friend class Readable;
    friend struct TypedInput;
};

} // namespace detail

template <detail::Storable T>
class View;

namespace detail {
template <typename T>
const Region& region_of(const View<T>& view) {
    return view.region_;
}
} // namespace detail

/// A range of elements in device memory. Copies refer to the same elements and keep them alive, so a view
/// never dangles. Nothing can write through a View<const T>.
template <detail::Storable T>
class View : public detail::Readable<std::remove_const_t<T>> {
public:
    View() = default;

    template <typename Mutable>
    requires std::is_same_v<const Mutable, T> View(const View<Mutable>& other) : Base{other.region_} {}

    std::uint64_t size() const { return region_.size() / sizeof(T); }
    bool empty() const { return size() == 0; }

    /// `count` elements from `first` on. Throws if they are not all in this view.
    View slice(std::uint64_t first, std::uint64_t count) const {
        return View{region_.slice(first, count, sizeof(T))};
    }

    /// The same bytes as elements of another type. Throws if they are not a whole number of those.
    template <detail::Storable Other>
    requires(std::is_const_v<Other> || !std::is_const_v<T>) View<Other> as()
    const {
        region_.require_whole_elements(sizeof(Other));
        return View<Other>{region_};
    }

    /// The whole buffer behind this view, and the index in it at which the view starts.
    View whole() const { return View{region_.whole()}; }
    std::uint64_t offset() const { return region_.offset() / sizeof(T); }

    /// The whole buffer's handle; null for an empty buffer.
    cl_mem native() const { return region_.native(); }

protected:
    explicit View(detail::Region region) : Base{std::move(region)} {}

private:
    template <detail::Storable>
    friend class View;
    template <typename Element>
    friend const detail::Region& detail::region_of(const View<Element>& view);

    using Base = detail::Readable<std::remove_const_t<T>>;
    using Base::region_;
};

/// An array in device memory. It can be moved but not copied, so two buffers never share elements.
template <detail::Storable T>
class Buffer : public View<T> {
public:
    Buffer() = default;

    /// Allocates `count` elements, with no values yet. Throws if the device cannot hold them.
    Buffer(const Queue& queue, detail::Count count) : View<T>{detail::Region{queue, count, sizeof(T)}} {}

    /// Shares an existing buffer of the queue's context. The caller keeps its own reference.
    static Buffer adopt(const Queue& queue, cl_mem native) {
        return Buffer{detail::Region{queue, native, sizeof(T)}};
    }

    Buffer(Buffer&&) noexcept = default;
    Buffer& operator=(Buffer&&) noexcept = default;

private:
    explicit Buffer(detail::Region region) : View<T>{std::move(region)} {}
};

/// A kernel argument: `count` elements of local memory for each work-group.
template <detail::Storable T>
struct Local {
    detail::Count count;
};

} // namespace cleat
