#pragma once

#include "core/driver.hpp"
#include "core/launch_history.hpp"
#include "core/memory_account.hpp"
#include "core/pinned_pool.hpp"

#include <cleat/context.hpp>
#include <cleat/program.hpp>

#include <map>
#include <mutex>

namespace cleat::detail {

class ContextState {
public:
    ContextState(Owned<cl_context> handle, Device device, const ContextOptions& options);

    cl_context native() const { return handle_.get(); }
    const Device& device() const { return account_->device(); }
    const std::shared_ptr<MemoryAccount>& account() const { return account_; }
    PinnedPool& pinned() { return pinned_; }
    LaunchHistories& histories() { return histories_; }

    /// A kernel of one of the library's own programs, which are built once for this context.
    std::shared_ptr<KernelState> library_kernel(std::string_view source, std::string_view flags,
                                                std::string_view name);

private:
    struct LibraryProgram {
        std::shared_ptr<ProgramState> program;
        std::map<std::string, std::shared_ptr<KernelState>> kernels;
    };

    Owned<cl_context> handle_;
    std::shared_ptr<MemoryAccount> account_;
    PinnedPool pinned_;
    LaunchHistories histories_;
    std::mutex programs_mutex_;
    std::map<std::string, LibraryProgram> programs_;
};

} // namespace cleat::detail
