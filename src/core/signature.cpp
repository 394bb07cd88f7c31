#include "core/signature.hpp"

#include <fmt/format.h>

namespace cleat {
namespace detail {
namespace {

Space space_of(std::string_view type_name, cl_kernel_arg_address_qualifier qualifier, bool has_access,
               bool is_pipe) {
    if (is_pipe || type_name == "queue_t") {
        return Space::other_object;
    }
    if (type_name == "sampler_t") {
        return Space::sampler;
    }
    if (has_access) {
        return Space::image;
    }
    if (qualifier == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        return Space::value;
    }
    if (qualifier == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        return Space::local;
    }
    return qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT ? Space::constant : Space::global;
}

ImageAccess access_of(cl_kernel_arg_access_qualifier qualifier) {
    if (qualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY) {
        return ImageAccess::write_only;
    }
    return qualifier == CL_KERNEL_ARG_ACCESS_READ_WRITE ? ImageAccess::read_write : ImageAccess::read_only;
}

Parameter read_parameter(cl_kernel kernel, cl_uint index) {
    const auto get_info = driver().clGetKernelArgInfo;
    cl_kernel_arg_address_qualifier address = 0;
    const cl_int status =
        get_info(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof address, &address, nullptr);
    if (status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
        return {.name = fmt::format("parameter{}", index + 1)};
    }
    check(status, "query a kernel's parameters");

    auto type_name = query<std::string>(get_info, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    const auto access =
        query<cl_kernel_arg_access_qualifier>(get_info, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    const auto qualifiers =
        query<cl_kernel_arg_type_qualifier>(get_info, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
    const Space space = space_of(type_name, address, access != CL_KERNEL_ARG_ACCESS_NONE,
                                 (qualifiers & CL_KERNEL_ARG_TYPE_PIPE) != 0);
    const bool has_star = type_name.ends_with('*');
    const bool is_pointer = !is_object(space) && space != Space::value;
    if (has_star) {
        type_name.erase(type_name.find_last_not_of(" ", type_name.size() - 2) + 1);
    } else if (is_pointer) {
        type_name = "void"; // a typedef of a pointer, whose pointee has no name here
    }
    return {.name = query<std::string>(get_info, kernel, index, CL_KERNEL_ARG_NAME),
            .type_name = type_name,
            .space = space,
            .is_const =
                space == Space::constant || (is_pointer && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0),
            .type = builtin_type(type_name),
            .access = access_of(access)};
}

std::string describe_contents(ElementSet contents) {
    if (contents == any_element) {
        return {};
    }
    if (contents == any_integer) {
        return " of integers";
    }
    std::vector<std::string_view> names;
    for (; contents != 0; contents &= contents - 1) {
        names.push_back(traits_of(static_cast<ElementType>(std::countr_zero(contents))).opencl_name);
    }
    return fmt::format(" of {}", fmt::join(names, " or "));
}

} // namespace

std::optional<DataType> builtin_type(std::string_view name) {
    for (std::size_t index = 0; index < element_traits.size(); ++index) {
        for (const std::size_t width : {1U, 2U, 3U, 4U, 8U, 16U}) {
            const auto type = DataType::of(static_cast<ElementType>(index), width);
            if (name.starts_with(element_traits[index].opencl_name) && name == describe(type)) {
                return type;
            }
        }
    }
    return std::nullopt;
}

Signature read_signature(cl_kernel kernel) {
    Signature signature{.kernel =
                            query<std::string>(driver().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME)};
    const auto count = query<cl_uint>(driver().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    for (cl_uint index = 0; index < count; ++index) {
        signature.parameters.push_back(read_parameter(kernel, index));
    }
    return signature;
}

std::string describe(const ValueType& type) {
    if (type.layout != nullptr) {
        return std::string{type.layout->name};
    }
    if (!type.scalar && type.contents == 0) {
        return "long double";
    }
    return describe(DataType{type.scalar, type.width, type.size}) +
           (type.scalar ? "" : describe_contents(type.contents));
}

Error argument_error(const Signature& signature, std::size_t index, std::string_view problem,
                     const std::string& help, ErrorKind kind, cl_int status) {
    return Error{kind,
                 fmt::format("kernel '{}': parameter {}, '{}', {}", signature.kernel, index + 1,
                             describe(signature.parameters[index]), problem),
                 help, status};
}

} // namespace detail

std::string describe(const DataType& type) {
    if (!type.scalar) {
        return fmt::format("{}-byte struct", type.size);
    }
    const std::string_view scalar =
        *type.scalar <= ElementType::float64 ? traits_of(*type.scalar).opencl_name : "unknown";
    return type.width == 1 ? std::string{scalar} : fmt::format("{}{}", scalar, type.width);
}

std::string describe(const Parameter& parameter) {
    const auto pointer = [&](std::string_view qualifiers) {
        return fmt::format("{} {}* {}", qualifiers, parameter.type_name, parameter.name);
    };
    switch (parameter.space) {
    case Space::global:
        return pointer(parameter.is_const ? "__global const" : "__global");
    case Space::constant:
        return pointer("__constant");
    case Space::local:
        return pointer("__local");
    case Space::image: {
        constexpr std::array qualifiers{"", "__write_only ", "__read_write "};
        return fmt::format("{}{} {}", qualifiers.at(static_cast<std::size_t>(parameter.access)),
                           parameter.type_name, parameter.name);
    }
    case Space::unknown:
        return parameter.name;
    default:
        return parameter.type_name + " " + parameter.name;
    }
}

std::string describe(const Signature& signature) {
    std::vector<std::string> parameters;
    parameters.reserve(signature.parameters.size());
    for (const Parameter& parameter : signature.parameters) {
        parameters.push_back(describe(parameter));
    }
    return fmt::format("{}({})", signature.kernel, fmt::join(parameters, ", "));
}

} // namespace cleat
