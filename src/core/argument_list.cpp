#include "base/units.hpp"
#include "core/signature.hpp"

#include <cleat/argument_list.hpp>

#include <fmt/format.h>

namespace cleat {
namespace {

detail::ValueType checked_type(const DataType& type) {
    const bool is_number =
        type.scalar && *type.scalar <= ElementType::float64 && detail::builtin_type(describe(type)) == type;
    if (!is_number && (type.scalar || type.width != 1 || type.size == 0)) {
        throw Error{ErrorKind::usage,
                    fmt::format("OpenCL has no such type of width {} and {}", type.width,
                                base::counted(type.size, "byte")),
                    "use DataType::of() with a width of 1, 2, 3, 4, 8 or 16, or give a struct only its size"};
    }
    return {type.scalar, type.width, type.size};
}

detail::Argument with_elements(detail::Argument view, const DataType& element) {
    view.type = checked_type(element);
    view.region->require_whole_elements(element.size);
    return view;
}

} // namespace

ArgumentList& ArgumentList::add_value(const DataType& type, std::span<const std::byte> bytes) {
    const detail::Argument value{.type = checked_type(type), .value = bytes.data()};
    if (bytes.size() != type.size) {
        throw Error{ErrorKind::usage,
                    fmt::format("a value of type {} has {}, but was given {}", describe(type),
                                base::counted(type.size, "byte"), bytes.size())};
    }
    return keep(value);
}

ArgumentList& ArgumentList::add_buffer(const DataType& element, const View<std::byte>& bytes) {
    return keep(with_elements(detail::argument_of(bytes), element));
}

ArgumentList& ArgumentList::add_buffer(const DataType& element, const View<const std::byte>& bytes) {
    return keep(with_elements(detail::argument_of(bytes), element));
}

ArgumentList& ArgumentList::add_local(const DataType& element, detail::Count count) {
    return keep({.kind = detail::Argument::Kind::local, .type = checked_type(element), .count = count});
}

ArgumentList& ArgumentList::keep(detail::Argument argument) {
    const auto own = [this]<typename T>(T object) {
        const auto copy = std::make_shared<const T>(std::move(object));
        objects_.push_back(copy);
        return copy.get();
    };
    if (argument.region != nullptr) {
        argument.region = own(*argument.region);
    } else if (argument.image != nullptr) {
        argument.image = own(*argument.image);
    } else if (argument.sampler != nullptr) {
        argument.sampler = own(*argument.sampler);
    } else if (argument.value != nullptr) {
        const auto* bytes = static_cast<const std::byte*>(argument.value);
        argument.value = own(std::vector(bytes, bytes + argument.type.size))->data();
    }
    arguments_.push_back(argument);
    return *this;
}

} // namespace cleat
