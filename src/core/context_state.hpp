#pragma once

#include "core/driver.hpp"
#include "core/launch_history.hpp"
#include "core/library_programs.hpp"
#include "core/memory_account.hpp"
#include "core/pinned_pool.hpp"

#include <cleat/context.hpp>

namespace cleat::detail {

class ContextState {
public:
    ContextState(Owned<cl_context> handle, Device device, const ContextOptions& options);

    cl_context native() const { return handle_.get(); }
    const Device& device() const { return account_->device(); }
    const std::shared_ptr<MemoryAccount>& account() const { return account_; }
    PinnedPool& pinned() { return pinned_; }
    LaunchHistories& histories() { return histories_; }
    LibraryPrograms& library_programs() { return library_programs_; }

private:
    Owned<cl_context> handle_;
    std::shared_ptr<MemoryAccount> account_;
    PinnedPool pinned_;
    LaunchHistories histories_;
    LibraryPrograms library_programs_;
};

} // namespace cleat::detail
