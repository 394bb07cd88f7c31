#pragma once

#include <cleat/detail/argument.hpp>

#include <span>
#include <vector>

namespace cleat {

/// A launch's arguments, collected at run time: queue.run(kernel, grid, list). They are checked like any
/// others. The list has its own copy of each value, and keeps buffers, images and samplers alive.
class ArgumentList {
public:
    /// Anything that Queue::run() takes.
    template <typename T>
    ArgumentList& add(const T& argument) {
        return keep(detail::argument_of(argument));
    }

    /// These take a type that is only known at run time. They throw unless the bytes are one value of it, or
    /// whole elements.
    ArgumentList& add_value(const DataType& type, std::span<const std::byte> bytes);
    ArgumentList& add_buffer(const DataType& element, const View<std::byte>& bytes);
    ArgumentList& add_buffer(const DataType& element, const View<const std::byte>& bytes);
    ArgumentList& add_local(const DataType& element, detail::Count count);

private:
    friend Queue;

    ArgumentList& keep(detail::Argument argument);

    std::vector<detail::Argument> arguments_;
    std::vector<std::shared_ptr<const void>> objects_; ///< that the arguments refer to
};

} // namespace cleat
