#include "core/library_programs.hpp"

#include "base/hash.hpp"
#include "core/access.hpp"
#include "core/context_state.hpp"
#include "core/program_state.hpp"

#include <cleat/group_size.hpp>

#include <algorithm>

namespace cleat::detail {
namespace {

std::vector<Kernel> build_kernels(const ContextState& context, const ProgramText& text) {
    const auto program = std::make_shared<ProgramState>(context.native(), context.account(), text.source,
                                                        text.flags, Origin::library);
    std::vector<Kernel> kernels;
    for (const Signature& signature : program->signatures()) {
        kernels.push_back(Access::kernel(program->kernel(signature.kernel)));
    }
    return kernels;
}

} // namespace

const Kernel& LibraryProgram::kernel(std::string_view name) const {
    return kernels.at(
        static_cast<std::size_t>(std::ranges::find(kernels, name, &Kernel::name) - kernels.begin()));
}

std::shared_ptr<const LibraryProgram> LibraryPrograms::find(const Queue& queue, const std::string& key,
                                                            std::size_t group_size,
                                                            const ProgramWriter& write) {
    const std::scoped_lock lock{mutex_};
    if (const auto known = programs_.find(key); known != programs_.end()) {
        return known->second;
    }
    auto program = std::make_shared<LibraryProgram>();
    program->group_size = fit_group_size(group_size, [&](std::size_t size) {
        program->kernels = build_kernels(Access::state(queue.context()), write(size));
        return program->kernels;
    });
    // Users' expressions are part of some sources, so there can be any number of them.
    constexpr std::size_t most_programs = 256;
    if (programs_.size() == most_programs) {
        programs_.clear();
    }
    return programs_[key] = std::move(program);
}

LibraryPrograms& library_programs(const Queue& queue) {
    return Access::state(queue.context()).library_programs();
}

Kernel library_kernel(const Queue& queue, std::string_view source, std::string_view flags,
                      std::string_view name) {
    const auto write = [&](std::size_t) { return ProgramText{std::string{source}, std::string{flags}}; };
    return library_programs(queue).find(queue, base::fingerprint({source, flags}), 1, write)->kernel(name);
}

} // namespace cleat::detail
