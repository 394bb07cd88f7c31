#pragma once

#include "core/memory_account.hpp"
#include "core/signature.hpp"

#include <cleat/device.hpp>

namespace cleat::detail {

/// Gives a type to each parameter that is declared with a typedef or a struct. Drivers report only those
/// names, so a kernel appended to the source asks the device's compiler about them.
void resolve_named_types(std::vector<Signature>& signatures, cl_context context,
                         const std::shared_ptr<MemoryAccount>& account, const std::string& source,
                         const std::string& flags);

} // namespace cleat::detail
