#include "core/argument_binding.hpp"

#include "base/status.hpp"
#include "base/units.hpp"
#include "core/image.hpp"
#include "core/integers.hpp"
#include "core/memory.hpp"
#include "core/platforms.hpp"
#include "core/raw_handles.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleat::detail {
namespace {

using Kind = Argument::Kind;

std::string describe_argument(const Argument& argument) {
    switch (argument.kind) {
    case Kind::value:
        return "a value of type " + describe(argument.type);
    case Kind::local:
        return "local memory of " + describe(argument.type);
    case Kind::memory_handle:
        return "a raw cl_mem";
    case Kind::sampler_handle:
        return "a cl_sampler";
    case Kind::image:
        return "an image of " + describe(*argument.image);
    case Kind::sampler:
        return "a Sampler";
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
        return kind == Kind::view || kind == Kind::const_view || kind == Kind::memory_handle
                   ? nullptr
                   : "pass a Buffer or a View";
    case Space::local:
        return kind == Kind::local ? nullptr : "pass cleat::Local<T>{count}";
    case Space::image:
        return kind == Kind::image || kind == Kind::memory_handle
                   ? nullptr
                   : "pass an Image2D, an Image3D, or the raw cl_mem of an image";
    case Space::sampler:
        return kind == Kind::sampler || kind == Kind::sampler_handle ? nullptr
                                                                     : "pass a Sampler or a cl_sampler";
    case Space::other_object:
        return kind == Kind::memory_handle ? nullptr : "pass its raw cl_mem";
    default:
        return nullptr;
    }
}

template <typename Type>
bool is_integer(const Type& type) {
    return type.scalar && type.width == 1 && !traits_of(*type.scalar).is_floating;
}

/// 16-bit unsigned integers may carry halves.
bool same_scalar(ElementType given, ElementType declared) {
    return given == declared || (given == ElementType::uint16 && declared == ElementType::float16);
}

/// Integers may be packed into others, as four bytes of a colour are into a uint.
bool may_hold(ElementSet contents, ElementType declared) {
    const bool is_float = declared == ElementType::float32 || declared == ElementType::float64;
    return (contents & (is_float ? set_of(declared) : any_integer)) != 0;
}

/// For a described struct.
bool holds_only(const ValueType& given, ElementType declared) {
    if (given.layout == nullptr) {
        return given.scalar == declared || may_hold(set_of(*given.scalar), declared);
    }
    return std::ranges::all_of(given.layout->members,
                               [&](const StructMember& member) { return holds_only(member.type, declared); });
}

/// A struct of the device's is compared by size here. See struct_check.hpp for its members.
bool same_layout(const ValueType& given, const DataType& declared) {
    if (given.size != declared.size || !declared.scalar) {
        return given.size == declared.size;
    }
    if (given.layout != nullptr) {
        return holds_only(given, *declared.scalar);
    }
    return given.scalar ? same_scalar(*given.scalar, *declared.scalar)
                        : may_hold(given.contents, *declared.scalar);
}

/// The number that a class such as std::chrono::seconds wraps, or else the type itself.
ValueType unwrapped(ValueType type) {
    if (const std::optional<ElementType> member = sole_element(type);
        member && traits_of(*member).size == type.size) {
        type.scalar = member;
    }
    return type;
}

/// An array of scalars also serves as one of vectors, unless those are padded.
bool serves_as_array_of(const ValueType& given, const DataType& declared) {
    return same_layout(given, declared) ||
           (given.scalar && declared.scalar && given.width == 1 && declared.width != 3 &&
            same_scalar(*given.scalar, *declared.scalar));
}

std::string type_advice(const Parameter& parameter) {
    const DataType& declared = *parameter.type;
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

} // namespace

ArgumentBinding::ArgumentBinding(KernelState& kernel, std::span<const Argument> arguments)
    : kernel_{kernel}, arguments_{arguments}, lock_{kernel.argument_mutex()},
      local_memory_{kernel.limits().own_local_memory} {
    const Signature& signature = kernel.signature();
    if (arguments.size() != signature.parameters.size()) {
        const bool too_few = arguments.size() < signature.parameters.size();
        throw Error{
            ErrorKind::usage,
            fmt::format(
                "kernel '{}' takes {}, but was given {}{}", signature.kernel,
                base::counted(signature.parameters.size(), "argument"), arguments.size(),
                too_few ? fmt::format(": '{}' is missing", signature.parameters[arguments.size()].name) : ""),
            "it is declared as " + describe(signature)};
    }
    if (local_memory_ > device().local_memory) {
        throw Error{ErrorKind::device,
                    fmt::format("kernel '{}' declares {} of local memory, but '{}' has {}", signature.kernel,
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
    case Kind::memory_handle:
        return bind_memory(*static_cast<const cl_mem*>(argument.value));
    case Kind::sampler_handle:
        return bind_sampler(*static_cast<const cl_sampler*>(argument.value));
    case Kind::image:
        return bind_image(*argument.image);
    case Kind::sampler:
        return bind_sampler(argument.sampler->native());
    default:
        return bind_view(argument);
    }
}

void ArgumentBinding::bind_value(const Argument& argument) {
    const std::optional<DataType>& declared = parameter().type;
    if (!declared || (argument.type.scalar && argument.type.scalar == declared->scalar &&
                      argument.type.size == declared->size)) {
        return set(argument.type.size, argument.value);
    }
    if (!same_layout(argument.type, *declared) && !(is_integer(*declared) && is_integer(argument.type))) {
        reject("was given " + describe_argument(argument), type_advice(parameter()));
    }
    if (const ValueType given = unwrapped(argument.type); is_integer(*declared) && is_integer(given)) {
        return bind_integer({.type = given, .value = argument.value});
    }
    set(argument.type.size, argument.value);
}

void ArgumentBinding::bind_integer(const Argument& argument) {
    const ElementTraits& declared = traits_of(*parameter().type->scalar);
    const std::uint64_t bits = widened(argument.value, *argument.type.scalar);
    const bool negative = traits_of(*argument.type.scalar).is_signed && static_cast<std::int64_t>(bits) < 0;
    const std::uint64_t highest = highest_of(*parameter().type->scalar);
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
    require_room(region.size());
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
               "pass view.whole(), and view.offset() in a parameter of its own", ErrorKind::device);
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

void ArgumentBinding::bind_memory(cl_mem memory) const {
    const Space space = parameter().space;
    if (memory == nullptr) {
        if (is_object(space)) {
            reject("was given a null cl_mem", "did the call that creates it fail?");
        }
        return set(sizeof(cl_mem), &memory);
    }
    const auto get_info = driver().clGetMemObjectInfo;
    const auto type = query<cl_mem_object_type>(get_info, memory, CL_MEM_TYPE);
    const bool is_pointer = space == Space::global || space == Space::constant;
    if ((is_pointer && type != CL_MEM_OBJECT_BUFFER) ||
        (space == Space::image && !suits_image_type(type, parameter().type_name)) ||
        (space == Space::other_object && type != CL_MEM_OBJECT_PIPE)) {
        reject("was given the cl_mem of " + describe_memory_type(type),
               is_pointer ? "pass a Buffer or a View" : "create the object with the parameter's type");
    }
    require_usable_handle(query<cl_context>(get_info, memory, CL_MEM_CONTEXT));
    if (space == Space::constant) {
        require_room(query<std::size_t>(get_info, memory, CL_MEM_SIZE));
    }
    set(sizeof(cl_mem), &memory);
}

void ArgumentBinding::bind_image(const ImageRegion& image) {
    Memory* const memory = image.memory().get();
    if (memory == nullptr) {
        reject("was given an image with no pixels", "was it moved from?");
    }
    if (image.size() != memory->size()) {
        reject("was given a slice of an image",
               "pass the whole image, and the slice's corner in a parameter");
    }
    const std::string_view obstacle = memory->obstacle(kernel_.program().context(), Use::read);
    if (!obstacle.empty()) {
        reject(fmt::format("was given an image that {}", obstacle));
    }
    if (parameter().space == Space::image) {
        require_suitable_image(image);
    }
    if (memory->is_unused()) {
        unused_buffers_.push_back(memory);
    }
    cl_mem handle = memory->native();
    set(sizeof(cl_mem), &handle);
}

void ArgumentBinding::require_suitable_image(const ImageRegion& image) const {
    const bool is_3d = image.dimensions() == 3;
    if (!suits_image_type(is_3d ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D, parameter().type_name)) {
        reject(fmt::format("was given a {}-D image of {}", image.dimensions(), describe(image)),
               "an image2d_t takes an Image2D, and an image3d_t an Image3D");
    }
    require_spelt_out_type();
    const bool writes = parameter().access != ImageAccess::read_only;
    if (image.access() != ImageAccess::read_write && image.access() != parameter().access) {
        reject(image.access() == ImageAccess::read_only ? "writes, but was given an image that is read_only"
                                                        : "reads, but was given an image that is write_only",
               "make the image with ImageAccess::read_write");
    }
    if (writes && is_3d && !device().has_3d_image_writes) {
        reject(fmt::format("writes to a 3-D image, which '{}' cannot do", device().name),
               std::string{advice_on_3d_writes}, ErrorKind::device);
    }
    for (std::size_t earlier = 0; earlier < index_; ++earlier) {
        const Parameter& other = kernel_.signature().parameters[earlier];
        const ImageRegion* given = arguments_[earlier].image;
        if (given != nullptr && given->memory() == image.memory() && other.access != parameter().access) {
            reject(fmt::format("was given the same image as '{}', and a launch cannot both read and write it",
                               describe(other)),
                   "write to a second image, and swap the two");
        }
    }
}

void ArgumentBinding::bind_sampler(cl_sampler sampler) const {
    if (sampler == nullptr) {
        reject("was given a null cl_sampler", "did the call that creates it fail?");
    }
    require_usable_handle(query<cl_context>(driver().clGetSamplerInfo, sampler, CL_SAMPLER_CONTEXT));
    set(sizeof(cl_sampler), &sampler);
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
               "use smaller tiles or smaller work-groups", ErrorKind::device);
    }
    local_memory_ += argument.count * argument.type.size;
    set(argument.count * argument.type.size, nullptr);
}

void ArgumentBinding::require_element_type(const Argument& argument) const {
    if (parameter().type && !serves_as_array_of(argument.type, *parameter().type)) {
        reject("was given " + describe_argument(argument), type_advice(parameter()));
    }
}

void ArgumentBinding::require_usable_handle(cl_context context) const {
    if (context != kernel_.program().context()) {
        reject("was given a handle of another context",
               "create it in the context of the queue that launches");
    }
    require_spelt_out_type();
}

void ArgumentBinding::require_spelt_out_type() const {
    const std::string& type = parameter().type_name;
    const bool is_renamed = (parameter().space == Space::image && !type.starts_with("image")) ||
                            (parameter().space == Space::sampler && type != "sampler_t");
    if (is_renamed && is_pocl_before(4, device())) {
        reject("has a typedef for its type, and this PoCL then reads wrong pixels or crashes",
               "spell the type out, as image2d_t or sampler_t", ErrorKind::device);
    }
}

void ArgumentBinding::require_room(std::uint64_t buffer_size) const {
    if (parameter().space == Space::constant && buffer_size > device().max_constant_buffer) {
        reject(fmt::format("was given {}, but constant memory holds {}", base::counted(buffer_size, "byte"),
                           base::with_commas(device().max_constant_buffer)),
               "declare it __global const", ErrorKind::device);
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
               {}, kind_of_status(status), status);
    }
}

void ArgumentBinding::reject(std::string_view problem, const std::string& help, ErrorKind kind,
                             cl_int status) const {
    throw argument_error(kernel_.signature(), index_, problem, help, kind, status);
}

} // namespace cleat::detail
