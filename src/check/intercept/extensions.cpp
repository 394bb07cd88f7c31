// Functions that the program asks the driver for by name.
#include "adapters.hpp"

#include <tuple>
#include <utility>

namespace cleat::check {
namespace {

struct Extension {
    void* function = nullptr;
    std::string name;
};

constexpr std::size_t extension_capacity = 192;

/// Slots are filled under the model's lock, before their stand-in is handed out, and never change.
std::array<Extension, extension_capacity>& extensions() {
    static auto* const slots = new std::array<Extension, extension_capacity>;
    return *slots;
}

[[gnu::noinline]] Word call_extension(std::size_t slot, const ExtensionArguments& arguments,
                                      const void* caller) {
    const Extension& extension = extensions()[slot];
    const RunningInside inside{true};
    Session& session = Session::current();
    if (const auto result =
            follow_unified_memory(session, extension.name, extension.function, arguments, caller)) {
        return *result;
    }
    Model& model = session.model();
    model.reporter().state(FactRecord::Kind::function_unmodelled, extension.name);
    const Word result = call_driver(extension.function, arguments);

    const auto lock = model.lock();
    if (extension.name.starts_with("clSetKernelArg")) {
        const auto kernel =
            std::static_pointer_cast<Kernel>(model.find(ObjectKind::kernel, from_word<void*>(arguments[0])));
        if (const auto index = from_word<cl_uint>(arguments[1]); kernel && index < kernel->arguments.size()) {
            kernel->arguments[index] = {.is_set = true, .is_opaque = true};
        }
    } else if (!extension.name.starts_with("clGet")) {
        model.expect_foreign_objects();
        model.lose_track();
    }
    return result;
}

template <std::size_t Slot, typename... Words>
Word stand_in(Words... words) {
    return call_extension(Slot, {words...}, __builtin_return_address(0));
}

template <std::size_t... Slot>
void* stand_in_for(std::size_t slot, std::index_sequence<Slot...> /*all*/) {
    using W = Word;
    static constexpr std::array all{&stand_in<Slot, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W>...};
    return reinterpret_cast<void*>(all[slot]);
}

/// NVIDIA's function only adds a wish for where the buffer lies. Without that wish, the buffer can be
/// checked.
cl_mem CL_API_CALL create_nvidia_buffer(cl_context context, cl_mem_flags flags, cl_bitfield /*location*/,
                                        std::size_t size, void* host_memory, cl_int* status) {
    using Create = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, std::size_t, void*, cl_int*);
    const auto create = reinterpret_cast<Create>(preload().entry_points[api_index("clCreateBuffer")]);
    return create(context, flags, size, host_memory, status);
}

void get_extension_function(Session& session, Call& call) {
    call.forward();
    void* function = call.result<void*>();
    if (function == nullptr) {
        return;
    }
    const auto* name = call.get<const char*>("func_name");
    const std::size_t api = api_index(name);
    if (api < api_count && preload().loader[api] != nullptr) {
        call.set_result(to_word(preload().entry_points[api]));
        return;
    }
    if (std::string_view{name} == "clCreateBufferNV") {
        call.set_result(to_word(reinterpret_cast<void*>(&create_nvidia_buffer)));
        return;
    }

    const auto lock = session.model().lock();
    for (std::size_t slot = 0; slot < extension_capacity; ++slot) {
        Extension& extension = extensions()[slot];
        if (extension.function == nullptr) {
            extension = {function, name};
        }
        if (extension.function == function) {
            call.set_result(to_word(stand_in_for(slot, std::make_index_sequence<extension_capacity>{})));
            return;
        }
    }
    session.model().expect_foreign_objects();
    session.model().reporter().state(FactRecord::Kind::function_unmodelled, name);
}

} // namespace

Word call_driver(void* function, const ExtensionArguments& arguments) {
    return std::apply(
        [&](auto... words) { return reinterpret_cast<Word (*)(decltype(words)...)>(function)(words...); },
        arguments);
}

void add_extension_adapters(AdapterTable& table) {
    table.add({Api::clGetExtensionFunctionAddress, Api::clGetExtensionFunctionAddressForPlatform},
              get_extension_function);
}

} // namespace cleat::check
