// Derives each function's Signature from its declaration.
#include "check/model/call.hpp"

#include <utility>

namespace cleat::check {
namespace {

template <typename T>
constexpr std::optional<ObjectKind> handle_kind = std::nullopt;
template <>
constexpr std::optional<ObjectKind> handle_kind<cl_device_id> = ObjectKind::device;
template <>
constexpr std::optional<ObjectKind> handle_kind<cl_context> = ObjectKind::context;
template <>
constexpr std::optional<ObjectKind> handle_kind<cl_command_queue> = ObjectKind::queue;
template <>
constexpr std::optional<ObjectKind> handle_kind<cl_mem> = ObjectKind::memory;
template <>
constexpr std::optional<ObjectKind> handle_kind<cl_sampler> = ObjectKind::sampler;
template <>
constexpr std::optional<ObjectKind> handle_kind<cl_program> = ObjectKind::program;
template <>
constexpr std::optional<ObjectKind> handle_kind<cl_kernel> = ObjectKind::kernel;
template <>
constexpr std::optional<ObjectKind> handle_kind<cl_event> = ObjectKind::event;

template <typename T>
constexpr ParameterShape shape_of() {
    using Form = ParameterShape::Form;
    using Pointee = std::remove_pointer_t<T>;
    if constexpr (handle_kind<T>.has_value()) {
        return {{}, Form::handle, *handle_kind<T>};
    } else if constexpr (std::is_const_v<Pointee> && handle_kind<std::remove_const_t<Pointee>>.has_value()) {
        return {{}, Form::handle_list, *handle_kind<std::remove_const_t<Pointee>>};
    } else if constexpr (std::is_same_v<T, cl_event*>) {
        return {{}, Form::new_event};
    } else {
        return {{}, std::is_pointer_v<T> ? Form::pointer : Form::other};
    }
}

/// A signature before its names are taken apart.
struct Declaration {
    std::string_view parameter_names;
    std::array<ParameterShape, most_parameters> shapes;
    Signature::Result result;
    Word (*invoke)(void* function, const Word* arguments);
};

template <typename Result, typename... Parameters>
Word invoke_with_words(void* function, [[maybe_unused]] const Word* words) {
    const auto call = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return reinterpret_cast<Result (*)(Parameters...)>(function)(from_word<Parameters>(words[Index])...);
    };
    if constexpr (std::is_void_v<Result>) {
        call(std::index_sequence_for<Parameters...>{});
        return 0;
    } else {
        return to_word(call(std::index_sequence_for<Parameters...>{}));
    }
}

template <typename Result, typename... Parameters>
constexpr Declaration declare(Result (* /*type*/)(Parameters...), std::string_view parameter_names) {
    return {parameter_names,
            {shape_of<Parameters>()...},
            std::is_same_v<Result, cl_int> ? Signature::Result::status : Signature::Result::other,
            invoke_with_words<Result, Parameters...>};
}

constexpr std::array<Declaration, api_count> declarations{
#define CLEAT_CALL(name, ...) declare(decltype(&::name){}, #__VA_ARGS__),
#include "check/api/calls.def"
};

Signature make_signature(std::string_view function, const Declaration& declaration) {
    Signature signature{function,
                        {},
                        declaration.result,
                        declaration.invoke,
                        function.starts_with("clEnqueue"),
                        function.starts_with("clRelease")};
    for (std::string_view rest = declaration.parameter_names; !rest.empty();) {
        ParameterShape shape = declaration.shapes.at(signature.parameters.size());
        shape.name = rest.substr(0, rest.find(','));
        if (shape.name == "errcode_ret") {
            shape.form = ParameterShape::Form::status;
        }
        const std::uint32_t key = name_key(shape.name);
        signature.slots[signature.slot_for(key)] = {key,
                                                    static_cast<std::uint32_t>(signature.parameters.size())};
        signature.parameters.push_back(shape);
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(", ", shape.name.size())));
    }
    return signature;
}

} // namespace

const Signature& signature_of(Api api) {
    static const auto* const signatures = [] {
        auto* all = new std::array<Signature, api_count>;
        for (std::size_t index = 0; index < api_count; ++index) {
            (*all)[index] = make_signature(api_names[index], declarations[index]);
        }
        return all;
    }();
    return (*signatures)[static_cast<std::size_t>(api)];
}

} // namespace cleat::check
