#pragma once

#include "core/signature.hpp"
#include "runner/request.hpp"

namespace cleat::runner {

/// PoCL puts _cl_ before a name that a built-in function has too, such as `length`. This takes it off.
std::string name_as_written(const std::string& reported);

/// The signature with the source's names. One that the request spells as the driver does stays that way.
detail::Signature as_written(detail::Signature signature, const Request& request);

/// Throws Mismatch unless the request names only parameters of the kernel, each with the flag that suits it,
/// and leaves none out.
void check_bindings(const Request& request, const detail::Signature& signature);

[[noreturn]] void reject(const detail::Signature& signature, const std::string& cause);

} // namespace cleat::runner
