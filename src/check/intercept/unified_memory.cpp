// cl_intel_unified_shared_memory. To the model, its allocations are SVM that needs no mapping.
#include "adapters.hpp"

#include <algorithm>

namespace cleat::check {
namespace {

struct Counterpart {
    std::string_view name;
    Api api;
};

/// These take the same parameters as the function for SVM.
constexpr std::array counterparts{Counterpart{"clSetKernelArgMemPointerINTEL", Api::clSetKernelArgSVMPointer},
                                  Counterpart{"clEnqueueMemcpyINTEL", Api::clEnqueueSVMMemcpy},
                                  Counterpart{"clEnqueueMemFillINTEL", Api::clEnqueueSVMMemFill}};

void adopt_allocation(Session& session, Word context, Word address, std::uint64_t size, const void* caller) {
    const auto memory = std::make_shared<Memory>();
    memory->size = size;
    memory->host_address = address;
    memory->is_shared = true;
    memory->is_unified = true;
    memory->written.add(memory->extent());
    const std::array<Word, 4> arguments{context, 0, size, 0};
    Call call{Api::clSVMAlloc, arguments.data(), capture_stack(caller)};
    {
        const auto lock = session.model().lock();
        resolve_handles(session.model(), call);
    }
    session.adopt(call, ObjectKind::svm, from_word<void*>(address), memory);
}

void release_allocation(Session& session, Word address, bool waits, const void* caller) {
    const auto memory = [&] {
        const auto lock = session.model().lock();
        auto found = session.model().find(ObjectKind::svm, from_word<void*>(address));
        if (found && waits) {
            session.model().complete_uses_of(static_cast<Memory&>(*found));
        }
        return found;
    }();
    if (memory) {
        session.release(memory, capture_stack(caller));
    }
}

} // namespace

std::optional<Word> follow_unified_memory(Session& session, std::string_view name, void* function,
                                          const ExtensionArguments& arguments, const void* caller) {
    if (const auto* known = std::ranges::find(counterparts, name, &Counterpart::name);
        known != counterparts.end()) {
        Alias alias{known->api, signature_of(known->api), function};
        alias.signature.name = name;
        Call call{alias, arguments.data(), capture_stack(caller)};
        return follow(session, call);
    }
    if (const bool waits = name == "clMemBlockingFreeINTEL"; waits || name == "clMemFreeINTEL") {
        session.count_call();
        release_allocation(session, arguments[1], waits, caller);
        return call_driver(function, arguments);
    }
    if (const bool has_device = name == "clDeviceMemAllocINTEL" || name == "clSharedMemAllocINTEL";
        has_device || name == "clHostMemAllocINTEL") {
        session.count_call();
        const Word address = call_driver(function, arguments);
        if (address != 0) {
            adopt_allocation(session, arguments[0], address, arguments[has_device ? 3 : 2], caller);
        }
        return address;
    }
    return std::nullopt;
}

} // namespace cleat::check
