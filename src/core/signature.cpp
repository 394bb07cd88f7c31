#include "core/signature.hpp"

#include <fmt/format.h>

namespace cleat::detail {
namespace {

Space space_of(cl_kernel_arg_address_qualifier qualifier, bool is_pointer, bool is_object) {
    if (!is_pointer) {
        return is_object ? Space::object : Space::value;
    }
    if (qualifier == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        return Space::local;
    }
    return qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT ? Space::constant : Space::global;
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
    const bool is_object =
        type_name == "sampler_t" || type_name == "queue_t" ||
        query<cl_kernel_arg_access_qualifier>(get_info, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER) !=
            CL_KERNEL_ARG_ACCESS_NONE;
    const bool has_star = type_name.ends_with('*');
    const bool is_pointer = !is_object && address != CL_KERNEL_ARG_ADDRESS_PRIVATE;
    if (has_star) {
        type_name.erase(type_name.find_last_not_of(" ", type_name.size() - 2) + 1);
    } else if (is_pointer) {
        type_name = "void"; // a typedef of a pointer, whose pointee has no name here
    }
    const auto qualifiers =
        query<cl_kernel_arg_type_qualifier>(get_info, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
    const Space space = space_of(address, is_pointer, is_object);
    return {.name = query<std::string>(get_info, kernel, index, CL_KERNEL_ARG_NAME),
            .type_name = type_name,
            .space = space,
            .is_const =
                space == Space::constant || (is_pointer && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0),
            .type = builtin_type(type_name)};
}

} // namespace

std::optional<ValueType> builtin_type(std::string_view name) {
    for (std::size_t index = 0; index < element_traits.size(); ++index) {
        for (const std::size_t width : {1U, 2U, 3U, 4U, 8U, 16U}) {
            const ValueType type{static_cast<ElementType>(index), width,
                                 element_traits[index].size * std::bit_ceil(width)};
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
    if (!type.scalar) {
        return fmt::format("{}-byte struct", type.size);
    }
    const std::string_view scalar = traits_of(*type.scalar).opencl_name;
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

} // namespace cleat::detail
