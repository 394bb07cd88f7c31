#pragma once

#include "core/signature.hpp"
#include "runner/request.hpp"

namespace cleat::runner {

/// Throws Mismatch unless the request names only parameters of the kernel, each with the flag that suits it,
/// and leaves none out.
void check_bindings(const Request& request, const detail::Signature& signature);

[[noreturn]] void reject(const detail::Signature& signature, const std::string& cause);

} // namespace cleat::runner
