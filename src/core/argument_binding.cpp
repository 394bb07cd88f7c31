#include "core/argument_binding.hpp"

#include "base/status.hpp"
#include "base/units.hpp"
#include "core/memory.hpp"

#include <fmt/format.h>

#include <cstring>

namespace cleat::detail {
namespace {

using Kind = Argument::Kind;

std::string describe_argument(const Argument& argument) {
    switch (argument.kind) {
    case Kind::value:
        return "a value of type " + describe(argument.type);
    case Kind::local:
        return "local memory of " + describe(argument.type);
    case Kind::handle:
        return "a raw OpenCL handle";
    default:
        return "a buffer of " + describe(argument.type);
    }
}

/// What to pass instead, or null if the kind suits the space.
const char* kind_advice(Space space, Kind kind) {
    switch (space) {
    case Space::value:
        return kind == Kind::value ? nullptr : "pass a number or a struct";
    case Space::global:
    case Space::constant:
        return kind != Kind::value && kind != Kind::local ? nullptr : "pass a Buffer or a View";
    case Space::local:
        return kind == Kind::local ? nullptr : "pass cleat::Local<T>{count}";
    case Space::object:
        return kind == Kind::handle ? nullptr : "pass the raw cl_mem of an image, or a cl_sampler";
    default:
        return nullptr;
    }
}

bool is_integer(const ValueType& type) {
    return type.scalar && type.width == 1 && !traits_of(*type.scalar).is_floating;
}

/// C++20 has no half, so 16-bit unsigned integers carry them.
bool same_scalar(ElementType given, ElementType declared) {
    return given == declared || (given == ElementType::uint16 && declared == ElementType::float16);
}

/// Structs can only be compared by size.
bool same_layout(const ValueType& given, const ValueType& declared) {
    return given.size == declared.size &&
           (!given.scalar || !declared.scalar || same_scalar(*given.scalar, *declared.scalar));
}

/// An array of scalars also serves as one of vectors, unless those are padded.
bool serves_as_array_of(const ValueType& given, const ValueType& declared) {
    return same_layout(given, declared) ||
           (given.scalar && declared.scalar && given.width == 1 && declared.width != 3 &&
            same_scalar(*given.scalar, *declared.scalar));
}

std::string type_advice(const Parameter& parameter) {
    const ValueType& declared = *parameter.type;
    if (!declared.scalar) {
        return fmt::format(
            "{} has {} bytes on this device: give the host's struct the same members and padding",
            parameter.type_name, declared.size);
    }
    if (declared.width == 3) {
        return fmt::format("{} takes {} bytes, like a vector of four", describe(declared), declared.size);
    }
    return "use the type " + describe(declared);
}

/// The bits of an integer of any type, extended by its sign.
std::uint64_t widened(const Argument& integer) {
    static_assert(std::endian::native == std::endian::little);
    const std::size_t unused_bits = 64 - 8 * integer.type.size;
    std::uint64_t bits = 0;
    std::memcpy(&bits, integer.value, integer.type.size);
    return traits_of(*integer.type.scalar).is_signed
               ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused_bits) >> unused_bits)
               : bits;
}

} // namespace

ArgumentBinding::ArgumentBinding(KernelState& kernel, std::span<const Argument> arguments)
    : kernel_{kernel}, lock_{kernel.argument_mutex()}, local_memory_{kernel.limits().own_local_memory} {
    const Signature& signature = kernel.signature();
    if (arguments.size() != signature.parameters.size()) {
        const bool too_few = arguments.size() < signature.parameters.size();
        throw Error{
            fmt::format(
                "kernel '{}' takes {}, but was given {}{}", signature.kernel,
                base::counted(signature.parameters.size(), "argument"), arguments.size(),
                too_few ? fmt::format(": '{}' is missing", signature.parameters[arguments.size()].name) : ""),
            "it is declared as " + describe(signature)};
    }
    if (local_memory_ > device().local_memory) {
        throw Error{fmt::format("kernel '{}' declares {} of local memory, but '{}' has {}", signature.kernel,
                                base::counted(local_memory_, "byte"), device().name,
                                base::with_commas(device().local_memory)),
                    "make its __local arrays smaller"};
    }
    for (; index_ < arguments.size(); ++index_) {
        bind(arguments[index_]);
    }
}

void ArgumentBinding::bind(const Argument& argument) {
    if (const char* advice = kind_advice(parameter().space, argument.kind)) {
        reject("was given " + describe_argument(argument), advice);
    }
    switch (argument.kind) {
    case Kind::value:
        return bind_value(argument);
    case Kind::local:
        return bind_local(argument);
    case Kind::handle:
        return set(argument.type.size, argument.value);
    default:
        return bind_view(argument);
    }
}

void ArgumentBinding::bind_value(const Argument& argument) {
    const std::optional<ValueType>& declared = parameter().type;
    if (declared && is_integer(*declared) && is_integer(argument.type)) {
        return bind_integer(argument);
    }
    if (declared && !same_layout(argument.type, *declared)) {
        reject("was given " + describe_argument(argument), type_advice(parameter()));
    }
    set(argument.type.size, argument.value);
}

void ArgumentBinding::bind_integer(const Argument& argument) {
    const ElementTraits& declared = traits_of(*parameter().type->scalar);
    const std::uint64_t bits = widened(argument);
    const bool negative = traits_of(*argument.type.scalar).is_signed && static_cast<std::int64_t>(bits) < 0;
    const std::uint64_t highest = UINT64_MAX >> (64 - 8 * declared.size + (declared.is_signed ? 1 : 0));
    if (negative ? !declared.is_signed || ~bits > highest : bits > highest) {
        reject(fmt::format("cannot hold {}{}", negative ? "-" : "",
                           base::with_commas(negative ? 0 - bits : bits)),
               "declare it with a type that does");
    }
    set(declared.size, &bits);
}

void ArgumentBinding::bind_view(const Argument& argument) {
    require_element_type(argument);
    const Region& region = *argument.region;
    if (argument.kind == Kind::const_view && parameter().space == Space::global && !parameter().is_const) {
        reject("may write, but was given a view of const elements", "declare the parameter const");
    }
    if (parameter().space == Space::constant && region.size() > device().max_constant_buffer) {
        reject(fmt::format("was given {}, but constant memory holds {}", base::counted(region.size(), "byte"),
                           base::with_commas(device().max_constant_buffer)),
               "declare it __global const");
    }
    cl_mem buffer = region.size() == 0 ? nullptr : region.native();
    if (buffer == nullptr) {
        return set(sizeof(cl_mem), &buffer);
    }
    const std::string_view obstacle =
        region.memory()->obstacle(kernel_.program().context(), parameter().is_const ? Use::read : Use::write);
    if (!obstacle.empty()) {
        reject(fmt::format("was given a buffer that {}", obstacle));
    }
    if (region.offset() % device().view_alignment != 0) {
        reject(fmt::format("was given a view that starts at byte {} of its buffer, but on this device it has "
                           "to start at "
                           "a multiple of {}",
                           base::with_commas(region.offset()), device().view_alignment),
               "pass view.whole(), and view.offset() in a parameter of its own");
    }
    if (region.memory()->is_unused()) {
        unused_buffers_.push_back(region.memory().get());
    }
    if (region.offset() != 0) {
        const cl_buffer_region bytes{region.offset(), region.size()};
        sub_buffers_.push_back(create("pass a view to a kernel", driver().clCreateSubBuffer, buffer,
                                      cl_mem_flags{}, cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION},
                                      &bytes));
        buffer = sub_buffers_.back().get();
    }
    set(sizeof(cl_mem), &buffer);
}

void ArgumentBinding::bind_local(const Argument& argument) {
    require_element_type(argument);
    const std::uint64_t available = device().local_memory - local_memory_;
    if (argument.count == 0) {
        reject("was given local memory of 0 elements", "OpenCL needs at least one");
    }
    if (argument.count > available / argument.type.size) {
        reject(fmt::format(
                   "asks for {} elements of {} bytes, but '{}' has {} of local memory, of which {} are free",
                   base::with_commas(argument.count), argument.type.size, device().name,
                   base::counted(device().local_memory, "byte"), base::with_commas(available)),
               "use smaller tiles or smaller work-groups");
    }
    local_memory_ += argument.count * argument.type.size;
    set(argument.count * argument.type.size, nullptr);
}

void ArgumentBinding::require_element_type(const Argument& argument) const {
    if (parameter().type && !serves_as_array_of(argument.type, *parameter().type)) {
        reject("was given " + describe_argument(argument), type_advice(parameter()));
    }
}

void ArgumentBinding::set(std::size_t size, const void* value) const {
    if (const cl_int status = driver().clSetKernelArg(kernel_.native(), index_, size, value);
        status != CL_SUCCESS) {
        if (base::is_resource_failure(status)) {
            fail(status,
                 fmt::format("pass '{}' to kernel '{}'", parameter().name, kernel_.signature().kernel));
        }
        reject(fmt::format("does not take this argument of {}: {}", base::counted(size, "byte"),
                           base::describe_status(status)),
               {}, status);
    }
}

void ArgumentBinding::reject(std::string_view problem, const std::string& help, cl_int status) const {
    throw Error{fmt::format("kernel '{}': parameter {}, '{}', {}", kernel_.signature().kernel, index_ + 1,
                            describe(parameter()), problem),
                help, status};
}

} // namespace cleat::detail
