// An algorithm's single result, on its way to the host or to a DeviceValue.
#pragma once

#include "algorithms/expressions/bindings.hpp"

#include <optional>

namespace cleat::detail {

class Outcome {
public:
    /// Throws if the destination overlaps what is bound so far.
    Outcome(const Bindings& bindings, const Destination& destination);

    /// One element, for a kernel to write.
    TypedRegion element();

    /// Comes after that kernel. It waits if the result goes to the host.
    void deliver() const;

    /// In place of a kernel.
    void deliver(const AnyValue& value) const;

private:
    const Queue& queue_;
    std::string_view algorithm_;
    const Destination& destination_;
    std::optional<ScratchArray> scratch_;
};

/// How many elements an algorithm has for an output that may be too short: the host's side of
/// output_count.cl.
class OutputCount {
public:
    /// There are `most` at the most.
    OutputCount(Bindings& bindings, const Destination& destination, const NamedArray& output,
                std::uint64_t most);

    TypedRegion element() { return outcome_.element(); }

    /// If the count goes to the host, this throws where the output was too short.
    void deliver() const;
    void deliver_zero() const { outcome_.deliver(typed(std::uint64_t{0})); }

private:
    Outcome outcome_;
    const void* host_;
    std::string_view algorithm_;
    NamedArray output_;
};

} // namespace cleat::detail
