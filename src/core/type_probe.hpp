// Drivers report only the name of a typedef or a struct, so a kernel appended to the source asks the device's
// compiler about it.
#pragma once

#include "core/memory_account.hpp"
#include "core/signature.hpp"

#include <cleat/device.hpp>

namespace cleat::detail {

/// The program that is asked about.
struct ProbeTarget {
    cl_context context;
    const std::shared_ptr<MemoryAccount>& account;
    const std::string& source;
    const std::string& flags;
};

/// Both parts may use the macros of type_probe.cl.
struct Probe {
    std::string declarations;
    std::vector<std::string> questions; ///< expressions that fit a uint
};

std::string probe_source(const Probe& probe);

/// An answer for each question. Throws, with the compiler's log, if the probe does not build.
std::vector<std::uint32_t> ask_device(const ProbeTarget& program, const Probe& probe);

/// Asks which number or vector a type is, if any. A half is none.
std::string number_question(std::string_view type, const DeviceInfo& device);
DataType type_from_answer(std::uint32_t number, std::size_t size);

/// The answer of a compiler that cannot compare types.
inline constexpr std::uint32_t unknown_number = UINT32_MAX;

/// Gives a type to each parameter that is declared with a typedef or a struct.
void resolve_named_types(std::vector<Signature>& signatures, const ProbeTarget& program);

} // namespace cleat::detail
