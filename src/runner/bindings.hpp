#pragma once

#include "runner/request.hpp"

#include <cleat/signature.hpp>

namespace cleat::runner {

/// PoCL puts _cl_ before a name that a built-in function has too, such as `length`. This takes it off.
std::string name_as_written(const std::string& reported);

/// The signature with the source's names. One that the request spells as the driver does stays that way.
Signature as_written(Signature signature, const Request& request);

/// Throws Mismatch unless the request names only parameters of the kernel, each with the flag that suits it,
/// and leaves none out.
void check_bindings(const Request& request, const Signature& signature);

[[noreturn]] void reject(const Signature& signature, const std::string& cause);

} // namespace cleat::runner
